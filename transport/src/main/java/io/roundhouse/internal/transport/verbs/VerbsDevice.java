package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Descriptors;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** An open adapter. Each has a context of its own, so ranks in one JVM share nothing. */
final class VerbsDevice implements Device {
  private final NativeObjects resources;
  private final String name;
  private final List<VerbsPort> ports;
  private final int eventDescriptor;
  private final AsyncEvents events;
  private final RegisteredRegions buffers;
  private boolean closed;

  private VerbsDevice(
      Context context,
      List<Integer> numbers,
      PortOptions options,
      Arena arena,
      NativeObjects resources) {
    this.resources = resources;
    name = context.name();
    eventDescriptor = (int) Structs.CONTEXT_ASYNC_FD.getAt(context.address());
    Descriptors.setNonBlocking(eventDescriptor);
    long protection =
        resources.own(Verbs.IBV_ALLOC_PD.create(context.address()), Verbs.IBV_DEALLOC_PD);
    Domain domain =
        new Domain(
            context,
            protection,
            new DataPath(context.address()),
            arena,
            options.settings().verbs().relaxedOrdering());
    MemoryBudget budget = new MemoryBudget(options, MemoryLockLimit.enforcedBytes());
    // Queue pairs stop before the buffers that they may be reading into go.
    buffers = new RegisteredRegions(domain, budget);
    resources.onClose(buffers::close);
    ports = numbers.stream().map(port -> new VerbsPort(domain, port, budget, resources)).toList();
    events = new AsyncEvents(domain, ports);
  }

  static VerbsDevice open(String name, List<Integer> portNumbers, PortOptions options) {
    protectFromForks();
    Context context;
    try {
      context = Context.open(name);
    } catch (VerbsException e) {
      throw new TransportException(Surveyor.whyNotOpened(name, e).toString(), e);
    }
    NativeObjects resources = new NativeObjects();
    Arena arena = Arena.ofShared();
    resources.onClose(arena::close);
    resources.onClose(context::close);
    try {
      return new VerbsDevice(context, portNumbers, options, arena, resources);
    } catch (RuntimeException e) {
      resources.close();
      throw e instanceof VerbsException failure
          ? MemoryLockLimit.explain("cannot open " + name, failure, options)
          : e;
    }
  }

  /** On older kernels, a fork would otherwise part registered pages from the adapter. */
  private static synchronized void protectFromForks() {
    boolean needed =
        !Verbs.IBV_IS_FORK_INITIALIZED.exists()
            || Verbs.IBV_IS_FORK_INITIALIZED.callForInt() == Constants.IBV_FORK_DISABLED;
    if (needed && Verbs.IBV_FORK_INIT.callForInt() != 0) {
      Logging.of(VerbsDevice.class)
          .warn(
              "ibv_fork_init failed, so this process must not fork. If another library registers"
                  + " memory first, set RDMAV_FORK_SAFE=1.");
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<Port> ports() {
    return List.copyOf(ports);
  }

  @Override
  public int eventDescriptor() {
    return eventDescriptor;
  }

  @Override
  public void drainEvents(Consumer<DeviceEvent> consumer) {
    if (!closed) {
      events.drain().forEach(consumer);
    }
  }

  @Override
  public Registration register(MemorySegment memory) {
    return buffers.register(memory);
  }

  @Override
  public void close() {
    closed = true;
    resources.close();
  }
}
