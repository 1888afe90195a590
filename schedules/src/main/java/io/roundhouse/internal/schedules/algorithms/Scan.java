package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;

/**
 * Each rank gets the reduction, in rank order, of the ranks below it: with its own data, or in an
 * exclusive scan without.
 */
final class Scan implements Repertoire {
  /** So many hops within a host take as long as one between two. */
  private static final int HOPS_WITHIN_HOST = 16;

  /** A chain keeps the links far less busy, so on TCP it may take this much longer when alone. */
  private static final double TCP_CHAIN_ALLOWANCE = 1.5;

  private static final Algorithm DOUBLING = Algorithm.of("recursive-doubling", Scan::doubling);
  private static final Algorithm CHAIN = Algorithm.placed("chain", Scan::chain);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(DOUBLING, CHAIN);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    int size = placement.size();
    Tuning tuning = Tuning.DEFAULT.on(placement);
    double doubling = bits(size - 1) * ((double) tuning.roundCostBytes() + shape.bytes());
    double allowed = placement.crossesTcp() ? TCP_CHAIN_ALLOWANCE * doubling : doubling;
    return Chain.cost(shape, length(placement), tuning) <= allowed ? CHAIN : DOUBLING;
  }

  /** That of a chain of equally slow hops which takes as long. */
  private static int length(Placement placement) {
    int runs = placement.crossesTcp() ? Hosts.inRuns(placement).groups().size() : placement.size();
    return runs + (placement.size() - runs) / HOPS_WITHIN_HOST;
  }

  /** An exclusive scan shifts the data up by one rank, and then scans without rank 0. */
  private static void doubling(Draft draft, Shape shape, int rank, int size) {
    for (Stretch segment : Stretch.all(shape).split(Scratch.segments(shape.count(), shape, 1))) {
      Range data = segment.in(shape.source());
      Range result = segment.in(OUTPUT);
      if (shape.operation() == Operation.SCAN) {
        doublePrefix(draft, data, result, rank, 0, size);
        continue;
      }
      Range shifted = shape.inPlace() ? Scratch.buffer(0, segment.count()) : result;
      if (rank + 1 < size) {
        draft.send(rank + 1, data);
      }
      if (rank > 0) {
        draft.receive(rank - 1, shifted).endRound();
        doublePrefix(draft, shifted, result, rank, 1, size);
      }
      draft.endRound();
    }
  }

  /**
   * Each round doubles the run of ranks, from {@code first} on, that a rank has reduced. A round
   * cannot write what it sends, so results alternate with scratch, and the last lands in place.
   */
  private static void doublePrefix(
      Draft draft, Range data, Range result, int rank, int first, int size) {
    Range spare = Scratch.buffer(0, data.count());
    Range partial = data;
    int receivesLeft = bits(rank - first);
    for (int distance = 1; distance < size - first; distance *= 2) {
      boolean sends = distance < size - rank;
      Range outgoing = partial;
      if (receivesLeft > 0) {
        receivesLeft--;
        Range target = receivesLeft % 2 == 0 ? result : spare;
        if (sends && target.equals(partial)) {
          outgoing = target.equals(result) ? spare : result;
          draft.copy(partial, outgoing);
        }
        draft.receiveReduce(rank - distance, partial, target, /* arrivedIsLeft= */ true);
        partial = target;
      }
      if (sends) {
        draft.send(rank + distance, outgoing);
      }
      draft.endRound();
    }
    draft.copy(partial, result);
  }

  /** Each rank passes a segment's prefix on to the next while it receives the following one. */
  private static void chain(Draft draft, Shape shape, int rank, Placement placement) {
    int size = placement.size();
    boolean inclusive = shape.operation() == Operation.SCAN;
    boolean last = rank == size - 1;
    int segments = Chain.segments(shape, length(placement), draft.tuning());
    if (!inclusive && size > 2) {
      segments = Math.max(segments, Scratch.segments(shape.count(), shape, 2));
    }
    long longest = Math.ceilDiv(shape.count(), segments);
    for (Stretch segment : Stretch.all(shape).split(segments)) {
      Range data = segment.in(shape.source());
      Range result = segment.in(OUTPUT);
      Range outgoing = data;
      if (rank == 0) {
        draft.endRound();
      } else if (inclusive) {
        draft.receiveReduce(rank - 1, data, result, /* arrivedIsLeft= */ true).endRound();
        outgoing = result;
      } else if (last) {
        draft.receive(rank - 1, result).endRound();
      } else {
        Range prefix = shape.inPlace() ? new Range(SCRATCH, longest, data.count()) : result;
        draft.receive(rank - 1, prefix).endRound();
        outgoing = Scratch.buffer(0, data.count());
        draft.reduce(prefix, data, outgoing).copy(prefix, result);
      }
      if (!last) {
        draft.send(rank + 1, outgoing);
      }
    }
    if (inclusive && rank == 0) {
      // Last, so that nobody waits for it.
      draft.endRound();
      draft.copy(Stretch.all(shape).in(shape.source()), Stretch.all(shape).in(OUTPUT));
    }
  }

  /** The number of binary digits in a number. */
  private static int bits(int number) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(number);
  }
}
