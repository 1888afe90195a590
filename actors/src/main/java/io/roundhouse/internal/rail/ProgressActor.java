package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.Poller;
import java.util.Arrays;
import java.util.function.Consumer;

/** Polls the ports on one event loop and tells their rails what has happened. */
public final class ProgressActor extends LoopActor<ProgressActor.Command> {
  /** The progress actor's protocol. */
  public sealed interface Command {}

  record Watch(PortSource source) implements Command {}

  /** Reports all that has reached the port, and only then passes the marker to the rail. */
  record Flush(PortSource source, RailActor.Command marker) implements Command {}

  private enum FromLoop implements Command {
    POLL,
    ARM,
    DISARM
  }

  private final EventLoop loop;
  private final Runnable beforeSleep;
  private PortSource[] sources = {};

  public static Behavior<Command> create(
      EventLoop loop, Runnable beforeSleep, Consumer<Throwable> faults) {
    return Behaviors.setup(
        context -> {
          loop.pollWith(new Handle(context.getSelf()));
          return new ProgressActor(loop, beforeSleep, faults);
        });
  }

  private ProgressActor(EventLoop loop, Runnable beforeSleep, Consumer<Throwable> faults) {
    super(faults);
    this.loop = loop;
    this.beforeSleep = beforeSleep;
  }

  @Override
  protected void onMessage(Command command) {
    if (command == FromLoop.POLL) {
      // An empty poll is far cheaper than a message, so one message covers many.
      boolean idle = true;
      while (idle) {
        idle = pollAll() == 0 && loop.keepPolling();
      }
      return;
    }
    switch (command) {
      case FromLoop order -> setArmed(order == FromLoop.ARM);
      case Watch(PortSource source) -> {
        sources = Arrays.copyOf(sources, sources.length + 1);
        sources[sources.length - 1] = source;
        loop.watch(source.port().wakeDescriptor(), () -> {});
      }
      case Flush(PortSource source, RailActor.Command marker) -> {
        // This ends: no peer gets credit or a grant until the rail has run.
        try {
          boolean more = true;
          while (more) {
            more = source.poll() > 0;
          }
        } finally {
          source.railActor().tell(marker);
        }
      }
    }
  }

  @Override
  protected void onStop() {
    loop.pollWith(Poller.NONE);
  }

  private void setArmed(boolean armed) {
    if (armed) {
      beforeSleep.run();
    }
    for (PortSource source : sources) {
      if (armed) {
        source.port().arm();
      } else {
        source.port().disarm();
      }
    }
    pollAll();
  }

  private int pollAll() {
    int found = 0;
    for (PortSource source : sources) {
      found += source.poll();
    }
    return found;
  }

  private record Handle(ActorRef<Command> actor) implements Poller {
    @Override
    public boolean poll() {
      actor.tell(FromLoop.POLL);
      return true;
    }

    @Override
    public boolean arm() {
      actor.tell(FromLoop.ARM);
      return true;
    }

    @Override
    public void disarm() {
      actor.tell(FromLoop.DISARM);
    }
  }
}
