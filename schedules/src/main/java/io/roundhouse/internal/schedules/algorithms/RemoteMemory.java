package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Small collectives that write into their peers' blocks, along trees of degree k. Every subtree is
 * a run of consecutive ranks, so reductions fold in rank order.
 */
final class RemoteMemory {
  private static final long MOST_BYTES = 4096;
  private static final Range NOTHING = new Range(OUTPUT, 0, 0);

  static final Algorithm BARRIER = algorithm(RemoteMemory::barrier);
  static final Algorithm BROADCAST = algorithm(RemoteMemory::broadcast);
  static final Algorithm REDUCE = algorithm(RemoteMemory::reduce);
  static final Algorithm ALLREDUCE = algorithm(RemoteMemory::allreduce);

  private RemoteMemory() {}

  /** Whether these are the default. They have measured faster only within a host. */
  static boolean pays(Shape shape, Placement placement) {
    return placement.remoteMemory() && shape.bytes() <= MOST_BYTES && !placement.spansHosts();
  }

  private static Algorithm algorithm(Algorithm.Builder builder) {
    return Algorithm.of(
            "remote-memory",
            (draft, shape, rank, size) ->
                builder.build(draft.by(Round.Delivery.REMOTE_MEMORY), shape, rank, size))
        .onlyIf((shape, _) -> shape.bytes() <= MOST_BYTES);
  }

  /** Each round multiplies by k + 1 the ranks that a rank has heard from. */
  private static void barrier(Draft draft, Shape shape, int rank, int size) {
    int radix = radix(draft, shape, size);
    for (long step = 1; step < size; step *= radix) {
      for (long distance = step; distance < Math.min(size, step * radix); distance += step) {
        draft.send(Math.floorMod(rank + distance, size), NOTHING);
        draft.receive(Math.floorMod(rank - distance, size), NOTHING);
      }
      draft.endRound();
    }
  }

  private static void broadcast(Draft draft, Shape shape, int rank, int size) {
    var levels = new Levels(size, shape.root(), radix(draft, shape, size));
    descend(draft, levels, Stretch.all(shape).in(OUTPUT), rank, levels.top() * levels.radix());
  }

  private static void reduce(Draft draft, Shape shape, int rank, int size) {
    var levels = new Levels(size, shape.root(), radix(draft, shape, size));
    Stretch all = Stretch.all(shape);
    Range work = rank == shape.root() ? all.in(OUTPUT) : Scratch.buffer(0, all.count());
    Range partial = ascend(draft, levels, all.in(shape.source()), work, rank, size);
    if (rank == shape.root()) {
      draft.copy(partial, work);
    }
  }

  /** The leaders of the top level exchange their results, which saves a step up and one down. */
  private static void allreduce(Draft draft, Shape shape, int rank, int size) {
    var levels = new Levels(size, 0, radix(draft, shape, size));
    long top = levels.top();
    Range result = Stretch.all(shape).in(OUTPUT);
    Range partial = ascend(draft, levels, Stretch.all(shape).in(shape.source()), result, rank, top);
    if (rank % top == 0) {
      exchange(draft, levels.team(rank, top), partial, result, rank);
    }
    descend(draft, levels, result, rank, top);
  }

  private static int radix(Draft draft, Shape shape, int size) {
    return draft.tuning().degree(size, shape.bytes()) + 1;
  }

  /** Reduces runs of {@code end} ranks to their leaders, and returns where this rank's part is. */
  private static Range ascend(
      Draft draft, Levels levels, Range data, Range work, int rank, long end) {
    Range partial = data;
    for (long run = 1; run < end; run *= levels.radix()) {
      int leader = levels.leader(rank, run * levels.radix());
      if (leader != rank) {
        draft.send(leader, partial).endRound();
        break;
      }
      List<Integer> team = levels.team(rank, run);
      int own = team.indexOf(rank);
      List<Integer> outwards = new ArrayList<>(team.subList(0, own).reversed());
      outwards.addAll(team.subList(own + 1, team.size()));
      for (int child : outwards) {
        draft.receiveReduce(child, partial, work, child < rank).endRound();
        partial = work;
      }
    }
    return partial;
  }

  /** Spreads data from the leaders of runs of {@code start} ranks. */
  private static void descend(Draft draft, Levels levels, Range data, int rank, long start) {
    for (long run = start / levels.radix(); run >= 1; run /= levels.radix()) {
      int leader = levels.leader(rank, run * levels.radix());
      if (leader == rank) {
        levels.team(rank, run).stream()
            .filter(child -> child != rank)
            .forEach(child -> draft.send(child, data));
      } else if (levels.leader(rank, run) == rank) {
        draft.receive(leader, data).endRound();
      }
    }
  }

  /** All members fold all parts from left to right, so they get the same bits. */
  private static void exchange(
      Draft draft, List<Integer> team, Range partial, Range result, int rank) {
    if (team.size() == 1) {
      draft.copy(partial, result);
      return;
    }
    List<Range> parts = new ArrayList<>();
    for (int member : team) {
      Range slot = Scratch.buffer(parts.size(), result.count());
      parts.add(member == rank && !partial.equals(result) ? partial : slot);
    }
    Range own = parts.get(team.indexOf(rank));
    draft.copy(partial, own);
    for (int index = 0; index < team.size(); index++) {
      int peer = team.get(index);
      if (peer != rank && team.size() == 2) {
        draft.send(peer, own).receiveReduce(peer, own, result, peer < rank);
      } else if (peer != rank) {
        draft.send(peer, own).receive(peer, parts.get(index));
      }
    }
    draft.endRound();
    for (int index = 1; team.size() > 2 && index < team.size(); index++) {
      draft.reduce(index == 1 ? parts.getFirst() : result, parts.get(index), result);
    }
  }

  /** Runs of 1, radix, radix², ... ranks. Each is led by the root, or else by its first rank. */
  private record Levels(int size, int root, int radix) {
    /** The longest runs that are shorter than the communicator. */
    long top() {
      long run = 1;
      while (run * radix < size) {
        run *= radix;
      }
      return run;
    }

    int leader(long rank, long run) {
      return (int) (rank / run == root / run ? root : rank / run * run);
    }

    /** The leaders of the runs that join this rank's at the next level, in order. */
    List<Integer> team(int rank, long run) {
      List<Integer> team = new ArrayList<>();
      long first = rank - rank % (run * radix);
      for (long start = first; start < Math.min(size, first + run * radix); start += run) {
        team.add(leader(start, run));
      }
      return team;
    }
  }
}
