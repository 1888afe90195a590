package io.roundhouse.internal.hca;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.Allocation;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.Registration;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * One device: it registers memory, passes events to its rails, which are its children, and closes
 * the device when it stops. Those calls block, so it runs off the event loops.
 */
public final class HcaActor extends LoopActor<HcaActor.Command> {
  private static final Logger LOG = Logging.of(HcaActor.class);

  /** The HCA's protocol. */
  public sealed interface Command {}

  /** A timer sends it to the devices that have events. */
  public enum ReadEvents implements Command {
    INSTANCE
  }

  record Allocate(long bytes, CompletableFuture<@Nullable Allocation> reply) implements Command {}

  record Register(MemorySegment memory, CompletableFuture<@Nullable Registration> reply)
      implements Command {}

  record Deregister(Registration registration, CompletableFuture<@Nullable Void> reply)
      implements Command {}

  private final Device device;
  private final Map<Port, ActorRef<RailActor.Command>> rails;
  private final Set<Registration> registrations =
      Collections.newSetFromMap(new IdentityHashMap<>());

  public HcaActor(
      Device device, Map<Port, ActorRef<RailActor.Command>> rails, Consumer<Throwable> faults) {
    super(faults);
    this.device = device;
    this.rails = rails;
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case ReadEvents _ -> device.drainEvents(this::onEvent);
      case Allocate(long bytes, var reply) -> answer(reply, () -> device.allocate(bytes));
      case Register(MemorySegment memory, var reply) -> answer(reply, () -> register(memory));
      case Deregister(Registration registration, var reply) ->
          answer(
              reply,
              () -> {
                registrations.remove(registration);
                registration.close();
                return null;
              });
    }
  }

  /** Its rails have stopped by now. */
  @Override
  protected void onStop() {
    registrations.forEach(Registration::close);
    device.close();
  }

  private @Nullable Registration register(MemorySegment memory) {
    Registration registration = device.register(memory);
    if (registration != null) {
      registrations.add(registration);
    }
    return registration;
  }

  /** A call that fails is its caller's trouble, and not the rank's. */
  private static <T> void answer(CompletableFuture<@Nullable T> reply, Supplier<@Nullable T> call) {
    try {
      reply.complete(call.get());
    } catch (RuntimeException | Error e) {
      reply.completeExceptionally(e);
    }
  }

  private void onEvent(DeviceEvent event) {
    switch (event) {
      case DeviceEvent.PortDown(Port port, String cause) -> {
        LOG.warn("Rail {} is down: {}", port.address().name(), cause);
        Objects.requireNonNull(rails.get(port)).tell(new RailActor.PortFailed(cause));
      }
      case DeviceEvent.PortUp(Port port) -> LOG.info("Rail {} is up", port.address().name());
      case DeviceEvent.Notice(String text) -> LOG.warn("{}: {}", device.name(), text);
    }
  }
}
