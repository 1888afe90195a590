package io.roundhouse.internal.rail;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.Poller;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortListener;
import java.util.Arrays;
import java.util.function.Consumer;

/** Polls the ports on one event loop and tells their rails what has happened. */
public final class ProgressActor extends LoopActor<ProgressActor.Command> {
  /** The progress actor's protocol. */
  public sealed interface Command {}

  record Watch(Port port, ActorRef<RailActor.Command> rail) implements Command {}

  /** Reports all that has reached the port, and only then passes the marker to the rail. */
  record Flush(Port port, ActorRef<RailActor.Command> rail, RailActor.Command marker)
      implements Command {}

  private enum FromLoop implements Command {
    POLL,
    ARM,
    DISARM
  }

  private final EventLoop loop;
  private Source[] sources = {};

  public static Behavior<Command> create(EventLoop loop, Consumer<Throwable> faults) {
    return Behaviors.setup(
        context -> {
          loop.pollWith(new Handle(context.getSelf()));
          return new ProgressActor(loop, faults);
        });
  }

  private ProgressActor(EventLoop loop, Consumer<Throwable> faults) {
    super(faults);
    this.loop = loop;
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
      case Watch(Port port, ActorRef<RailActor.Command> rail) -> {
        sources = Arrays.copyOf(sources, sources.length + 1);
        sources[sources.length - 1] = new Source(port, rail);
        loop.watch(port.wakeDescriptor(), () -> {});
      }
      case Flush(Port port, ActorRef<RailActor.Command> rail, RailActor.Command marker) -> {
        // This ends: no peer gets credit or a grant until the rail has run.
        Source source = new Source(port, rail);
        boolean more = true;
        while (more) {
          more = port.poll(source) > 0;
        }
        rail.tell(marker);
      }
    }
  }

  @Override
  protected void onStop() {
    loop.pollWith(Poller.NONE);
  }

  private void setArmed(boolean armed) {
    for (Source source : sources) {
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
    for (Source source : sources) {
      found += source.port().poll(source);
    }
    return found;
  }

  private record Source(Port port, ActorRef<RailActor.Command> rail) implements PortListener {
    @Override
    public void onFrame(Link link, long offset, int length, long position) {
      rail.tell(new RailActor.FrameArrived(link, offset, length, position));
    }

    @Override
    public void onBlock(Link link, long offset, int length, long position) {
      throw new IllegalStateException("no block was sent");
    }

    @Override
    public void onRead(Link link) {
      throw new IllegalStateException("no read was posted");
    }

    @Override
    public void onChunk(Link link, int slot) {
      rail.tell(new RailActor.ChunkArrived(link, slot));
    }

    @Override
    public void onRoom(Link link) {
      rail.tell(new RailActor.RoomFreed(link));
    }

    @Override
    public void onFailure(Link link, String cause) {
      rail.tell(new RailActor.LinkFailed(link, cause));
    }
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
