package io.roundhouse.internal.job;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Idler;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.platform.Platform;
import io.roundhouse.internal.transport.roster.Cores;
import io.roundhouse.internal.transport.roster.Roster;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.SystemNanoClock;

/**
 * A rank's event loops. The first runs messaging, collectives and callbacks.
 *
 * @param railsWithOwnLoop the rails, by index, that run on the further loops, in their order
 */
record Loops(List<EventLoop> all, List<Integer> railsWithOwnLoop) {
  static Loops start(
      Settings settings, Platform platform, Roster roster, Fuse fuse, Resources resources) {
    List<Integer> network =
        roster.usedRails().filter(rail -> !roster.rail(rail).hostLocal()).boxed().toList();
    Cores cores = roster.cores();
    Logging.of(Loops.class)
        .debug(
            "Rank {} has {}",
            roster.rank(),
            cores.sufficeFor(1) ? "a core for its loop" : "to share its cores");
    boolean perRail =
        switch (settings.rails().threading()) {
          case SINGLE -> false;
          case PER_RAIL -> true;
          // The main loop and the application need a core each, too.
          case AUTO -> network.size() > 1 && cores.sufficeFor(network.size() + 2);
        };
    Loops loops = new Loops(new ArrayList<>(), perRail ? network : List.of());
    int count = 1 + loops.railsWithOwnLoop.size();
    for (int index = 0; index < count; index++) {
      String name = "roundhouse-loop-" + roster.rank();
      EventLoop loop =
          new EventLoop(
              index == 0 ? name : name + "-" + roster.rail(network.get(index - 1)).name(),
              index,
              settings.progress().lendThreads(),
              new Idler(
                  settings.progress().spin(),
                  cores.sufficeFor(count),
                  cores.sufficeFor(count + 1),
                  SystemNanoClock.INSTANCE,
                  Thread::yield),
              platform.newSleeper(),
              fuse);
      resources.add(loop::close);
      loop.start();
      loops.all.add(loop);
    }
    return loops;
  }

  EventLoop main() {
    return all.getFirst();
  }

  int indexFor(int rail) {
    return 1 + railsWithOwnLoop.indexOf(rail);
  }
}
