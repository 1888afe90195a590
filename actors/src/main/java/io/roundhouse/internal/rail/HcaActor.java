package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.Port;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One device: the parent of its ports' rails, to which it passes the device's events. */
public final class HcaActor extends LoopActor<HcaActor.Command> {
  private static final Logger LOG = LoggerFactory.getLogger(HcaActor.class);

  /** The HCA's protocol. */
  public enum Command {
    /** Sent when events wake the loop, and by a timer, since a busy loop never sleeps. */
    READ_EVENTS
  }

  private final Device device;
  private final Map<Port, ActorRef<RailActor.Command>> rails;

  /** {@code onRailStarted} gets each rail's index and actor. */
  public static Behavior<Command> create(
      Device device,
      List<RailContext> contexts,
      EventLoop loop,
      BiConsumer<Integer, ActorRef<RailActor.Command>> onRailStarted,
      Consumer<Throwable> faults) {
    return Behaviors.setup(
        context -> {
          Map<Port, ActorRef<RailActor.Command>> rails = new HashMap<>();
          for (RailContext rail : contexts) {
            ActorRef<RailActor.Command> actor =
                context.spawn(RailActor.create(rail), "rail-" + rail.index(), rail.loop());
            rails.put(rail.port(), actor);
            onRailStarted.accept(rail.index(), actor);
          }
          ActorRef<Command> self = context.getSelf();
          if (device.eventDescriptor() != Device.NO_EVENTS) {
            loop.watch(device.eventDescriptor(), () -> self.tell(Command.READ_EVENTS));
          }
          return new HcaActor(device, rails, faults);
        });
  }

  private HcaActor(
      Device device, Map<Port, ActorRef<RailActor.Command>> rails, Consumer<Throwable> faults) {
    super(faults);
    this.device = device;
    this.rails = rails;
  }

  @Override
  protected void onMessage(Command command) {
    device.drainEvents(this::onEvent);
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
