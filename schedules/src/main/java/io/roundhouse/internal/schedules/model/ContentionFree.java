package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.tuning.IdealNetwork;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The time of a call with equal blocks, if no message is in another's way inside the network. */
record ContentionFree(IdealNetwork network, Tuning tuning) {
  /** Up to here, paths are traced from every rank. */
  private static final int FEW_RANKS = 16;

  double seconds(Shape shape, Placement placement, Algorithm algorithm) {
    int ranks = placement.size();
    if (ranks == 1) {
      return 0;
    }
    return switch (shape.operation()) {
      case ALLTOALL ->
          algorithm.name().equals("bruck")
              ? bruck(ranks, shape.bytes())
              : (ranks - 1) * message((double) shape.bytes());
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLTOALL -> neighbours(shape);
      default -> traced(shape, placement, algorithm);
    };
  }

  private double message(double bytes) {
    return network.latency() + bytes / network.bytesPerSecond();
  }

  /** Each round's message has the blocks whose distance has that round's bit. */
  private double bruck(int ranks, long blockBytes) {
    double seconds = 0;
    for (long bit = 1; bit < ranks; bit *= 2) {
      long blocks = ranks / (2 * bit) * bit + Math.max(0, ranks % (2 * bit) - bit);
      seconds += message((double) blocks * (double) blockBytes);
    }
    return seconds;
  }

  private double neighbours(Shape shape) {
    long messages =
        shape.neighbourhood().destinations().stream()
            .filter(peer -> peer != Neighbourhood.NONE)
            .count();
    return network.seconds(messages, (double) messages * (double) shape.bytes(), shape.bytes());
  }

  private double traced(Shape shape, Placement placement, Algorithm algorithm) {
    int ranks = placement.size();
    int degree = tuning.degree(ranks, shape.bytes());
    var path =
        new CriticalPath(
            network,
            shape.unitBytes(),
            rank -> joinLevels(algorithm.plan(shape, rank, placement, tuning).rounds(), degree));
    int root = shape.root();
    int first = shape.operation() == Operation.REDUCE ? (root + 1) % ranks : root;
    return switch (algorithm.name()) {
      // Its path passes every rank, and each that forwards adds one segment's time.
      case "chain" -> path.seconds(first) + (ranks - 2) * path.firstRoundSeconds(first);
      // Its schedules are long, and all alike but for the root's.
      case "ring" -> path.seconds(root);
      default -> lastToFinish(shape, ranks).mapToDouble(path::seconds).max().orElseThrow();
    };
  }

  /** The root, a rank that stands for two, and the leaves that a tree may reach last. */
  private IntStream lastToFinish(Shape shape, int ranks) {
    if (ranks <= FEW_RANKS) {
      return IntStream.range(0, ranks);
    }
    int radix = tuning.radix(ranks, shape.bytes());
    int remoteRadix = tuning.degree(ranks, shape.bytes()) + 1;
    // A k-nomial tree counts its nodes from the root; the others keep rank order.
    IntStream nodes =
        IntStream.of(0, servedLast(ranks, radix), endOfLastFullSubtree(ranks, radix))
            .map(node -> (node + shape.root()) % ranks);
    IntStream others =
        IntStream.of(
            1, ranks - 1, endOfLastFullSubtree(ranks, 2), endOfLastFullSubtree(ranks, remoteRadix));
    return IntStream.concat(nodes, others).distinct();
  }

  /** A broadcast's parents serve their nearest child of a level last: its digits are all 1. */
  private static int servedLast(int ranks, int radix) {
    int node = 0;
    while ((long) node * radix + 1 < ranks) {
      node = node * radix + 1;
    }
    return node;
  }

  private static int endOfLastFullSubtree(int ranks, int radix) {
    int subtree = 1;
    while (subtree <= (ranks - 1) / radix) {
      subtree *= radix;
    }
    return ranks / subtree * subtree - 1;
  }

  /** On remote memory a parent folds one child a round, but a level's children write at once. */
  private static List<Round> joinLevels(List<Round> rounds, int degree) {
    var joined = new ArrayList<Round>();
    for (Round round : rounds) {
      if (foldsBlocks(round)
          && !joined.isEmpty()
          && foldsBlocks(joined.getLast())
          && joined.getLast().transfers().size() < degree) {
        var transfers = new ArrayList<>(joined.removeLast().transfers());
        transfers.addAll(round.transfers());
        joined.add(new Round(List.of(), transfers, round.delivery()));
      } else {
        joined.add(round);
      }
    }
    return joined;
  }

  private static boolean foldsBlocks(Round round) {
    return round.delivery() == Round.Delivery.REMOTE_MEMORY
        && round.transfers().stream().allMatch(Step.ReceiveReduce.class::isInstance);
  }
}
