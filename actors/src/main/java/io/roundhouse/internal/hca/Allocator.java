package io.roundhouse.internal.hca;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Allocates users' buffers so that every device in use can move them without a copy. */
public final class Allocator implements RegisteredMemory.Registrar {
  private static final Logger LOG = Logging.of(Allocator.class);

  private final List<Hca> devices = new ArrayList<>();
  private final boolean forEachUse;
  private final Set<RegisteredMemory> live = ConcurrentHashMap.newKeySet();
  private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean warned = new AtomicBoolean();
  private volatile boolean closed;

  public Allocator(boolean forEachUse) {
    this.forEachUse = forEachUse;
  }

  /** Call it for each device in use, before the job has started. */
  public void use(Hca device) {
    devices.add(device);
  }

  /** Zeroed, and at least one byte long. Once the devices are closed, it is plain memory. */
  public synchronized RegisteredMemory allocate(long bytes) {

    RegisteredMemory memory = new RegisteredMemory(obtain(Math.max(1, bytes)), this, forEachUse);
    live.add(memory);
    return memory;
  }

  @Override
  public Map<Integer, Registration> register(MemorySegment memory) {
    Map<Integer, Registration> byRail = new HashMap<>();
    for (Hca device : devices) {
      Registration registration = tryRegister(device, memory);
      for (int port = 0; registration != null && port < device.rails(); port++) {
        byRail.put(device.firstRail() + port, registration);
      }
    }
    return byRail;
  }

  @Override
  public void deregister(Map<Integer, Registration> byRail) {
    for (Hca device : devices) {
      Registration registration = byRail.get(device.firstRail());
      if (registration != null) {
        this.<Void>ask(device, reply -> new HcaActor.Deregister(registration, reply));
      }
    }
  }

  @Override
  public void onFreed(RegisteredMemory memory) {
    live.remove(memory);
  }

  /** Call it once the HCA actors have stopped, which ends all their registrations. */
  public void close() {
    closed = true;
    unanswered.forEach(reply -> reply.complete(null));
    synchronized (this) {
      live.forEach(RegisteredMemory::leaveDevices);
    }
  }

  private Allocation obtain(long bytes) {
    for (Hca device : devices) {
      Allocation allocation = ask(device, reply -> new HcaActor.Allocate(bytes, reply));
      if (allocation != null) {
        return allocation;
      }
    }
    return Allocation.plain(bytes);
  }

  private @Nullable Registration tryRegister(Hca device, MemorySegment memory) {
    try {
      return ask(device, reply -> new HcaActor.Register(memory, reply));
    } catch (TransportException e) {
      if (!warned.getAndSet(true)) {
        LOG.warn("A buffer from allocate() will be copied like an array: {}", e.getMessage());
      }
      return null;
    }
  }

  /** Waits for the answer, which is null if the actor has stopped. */
  @SuppressWarnings("CollectionUndefinedEquality") // Identity is meant.
  private <T> @Nullable T ask(
      Hca device, Function<CompletableFuture<@Nullable T>, HcaActor.Command> question) {
    CompletableFuture<@Nullable T> reply = new CompletableFuture<>();
    unanswered.add(reply);
    try {
      if (closed) {
        return null;
      }
      device.actor().tell(question.apply(reply));
      return reply.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      unanswered.remove(reply);
    }
  }
}
