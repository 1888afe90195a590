package io.roundhouse.internal.messaging;

import io.roundhouse.ElementType;
import io.roundhouse.Status;
import io.roundhouse.internal.loop.TestLoop;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Scratch;
import io.roundhouse.internal.operation.Seat;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.rail.Arrivals;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.rail.TestLink;
import io.roundhouse.internal.rail.TestRails;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;

/** A rank's messaging and link actors on one rail. Frames move only when the test moves them. */
final class TestRank {
  final TestLoop loop = new TestLoop();
  final Messaging at = Messaging.on(loop.loop);
  final List<RelayActor.Command> relays = loop.inbox(at.relays());
  final List<News> news = loop.inbox(at.membership());
  final TestRails rails;
  final Context world;
  private final int rank;
  private final Map<Integer, Lane> lanes = new HashMap<>();

  private TestRank(int rank, int ranks, String settings) {
    this.rank = rank;
    rails = new TestRails(rank, ranks, 1, settings);
    Traffic traffic =
        new Traffic(
            at,
            new Traffic.Wiring(
                rails.settings,
                rails.topology,
                rails.contexts,
                loop.home,
                (_, _) -> {},
                fault -> Assertions.fail(fault.reason()),
                _ -> {},
                loop.loop::defer,
                rails.clock));
    world = traffic.world;
    world.onMade(world.group);
    MessagingActor messaging = new MessagingActor(traffic, Assertions::fail);
    messaging.listen(at.commands(), messaging);
    LinkActor links = new LinkActor(traffic, Assertions::fail);
    links.listen(at.links(), links);
    for (int peer = 0; peer < ranks; peer++) {
      if (peer != rank) {
        lanes.put(peer, rails.lane(0, peer, 0));
        loop.tell(at.railEvents(), new RailEvent.LinkUp(lanes.get(peer)));
      }
    }
  }

  static List<TestRank> job(int ranks, String settings) {
    return IntStream.range(0, ranks).mapToObj(rank -> new TestRank(rank, ranks, settings)).toList();
  }

  /** Moves frames until no rank has any more to say. */
  static void settle(List<TestRank> job) {
    boolean moved;
    do {
      moved = false;
      for (TestRank from : job) {
        for (int to : from.lanes.keySet()) {
          List<FrameMemory> frames = from.link(to).takeFrames();
          moved |= !frames.isEmpty();
          job.get(to).arrive(from.rank, frames, false);
        }
      }
    } while (moved);
  }

  TestLink link(int peer) {
    return (TestLink) lanes.get(peer).link;
  }

  void onRoom(int peer) {
    link(peer).isFull = false;
    loop.tell(at.railEvents(), new RailEvent.Room(lanes.get(peer), false));
  }

  Arrivals arrive(int peer, List<FrameMemory> frames, boolean mayWait) {
    Arrivals batch = link(peer).arrivals(0, frames, mayWait);
    loop.tell(at.arrivals(), batch);
    return batch;
  }

  void tell(MessagingActor.Command command) {
    loop.tell(at.commands(), command);
  }

  <T extends Transfer<?>> T start(T transfer) {
    loop.tell(at.transfers(), transfer);
    return transfer;
  }

  Send send(int destination, int tag, int bytes) {
    return start(new Send(world, destination, tag, TestRails.bytes(bytes), false, false));
  }

  Receive<Status> receive(int source, int tag) {
    return start(new Receive<>(world, source, tag, TestRails.bytes(1024), false));
  }

  /** Starts a collective call that only receives 8 bytes, and ends it as its actor would. */
  Run<Void> collective(long number, int source, Signature signature) {
    Round round =
        new Round(List.of(), List.of(new Step.Receive(source, new Range(Region.OUTPUT, 0, 8))));
    Routine routine = Routine.of(signature, ElementType.BYTE, 1, new Schedule(List.of(round), 0));
    Run<Void> run = new Run<>(world, routine, Contiguous.EMPTY, TestRails.bytes(8), null);
    run.tag = number;
    run.rounds = 1;
    run.runner =
        new Run.Runner() {
          private final Set<Waits.Wait> away = new LinkedHashSet<>();

          @Override
          public Set<Waits.Wait> away() {
            return away;
          }

          @Override
          public Scratch memory() {
            return new Scratch();
          }

          @Override
          public Receive<?> receive(int index, Context context) {
            return new Receive<>(context, 0, 0, Contiguous.EMPTY, false);
          }

          @Override
          public Seat seat(Context context) {
            return new Seat(context);
          }

          @Override
          public void onFailure(Run<?> failed, Fault fault) {}

          @Override
          public void onRoundEnded(Run<?> ended) {
            if (run.failure == null) {
              run.succeed(null);
            } else {
              run.fail(run.failure);
            }
          }
        };
    world.calls.enter(run);
    loop.tell(at.rounds(), run);
    return run;
  }
}
