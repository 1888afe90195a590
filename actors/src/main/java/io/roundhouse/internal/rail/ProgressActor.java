package io.roundhouse.internal.rail;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.Poller;
import io.roundhouse.internal.transport.Port;
import java.util.function.Consumer;
import org.agrona.collections.ArrayUtil;

/** Polls the ports and boards on one event loop, and tells other actors what has happened. */
public final class ProgressActor extends LoopActor<ProgressActor.Command> implements Poller {
  /** The progress actor's protocol. */
  public sealed interface Command {}

  /** Polls this rail's port from now on. */
  record Watch(RailContext rail) implements Command {}

  /** Reports all that has reached the port, and only then passes the marker to the rail. */
  record Flush(RailContext rail, RailActor.Command marker) implements Command {}

  private final EventLoop loop;
  private final Poller boards;
  private PortWatcher[] watchers = {};

  public ProgressActor(EventLoop loop, Poller boards, Consumer<Throwable> faults) {
    super(faults);
    this.boards = boards;
    this.loop = loop;
    loop.pollWith(this);
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof Watch(RailContext rail)) {
      watchers = ArrayUtil.add(watchers, new PortWatcher(rail));
      loop.watch(rail.port());
    } else if (command instanceof Flush(RailContext rail, RailActor.Command marker)) {
      try {
        flush(rail.port());
      } finally {
        rail.rail().tell(marker);
      }
    }
  }

  @Override
  protected void onStop() {
    loop.pollWith(null);
  }

  private void flush(Port port) {
    for (PortWatcher watcher : watchers) {
      if (watcher.port.equals(port)) {
        watcher.flush();
      }
    }
  }

  @Override
  public void setArmed(boolean armed) {
    boards.setArmed(armed);
    for (PortWatcher watcher : watchers) {
      if (armed) {
        watcher.port.arm();
      } else {
        watcher.port.disarm();
      }
    }
  }

  @Override
  public int poll() {
    int found = 0;
    for (PortWatcher watcher : watchers) {
      found += watcher.poll();
    }
    // Last, so that what they find is acted on at once.
    return found + boards.poll();
  }
}
