package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Every rank sends a block of its own to every rank. The schedules send empty blocks too, so that
 * ranks which disagree on a count find out.
 */
final class Alltoall implements Repertoire {
  private static final long BRUCK_MAX_BYTES = 256;

  /** With fewer ranks, Bruck's method saves too few messages to repay its rounds. */
  private static final int BRUCK_MIN_RANKS = 8;

  /** With more ranks on one host, links between all of them would take gigabytes. */
  private static final int MOST_RANKS_IN_MESH = 128;

  private static final long PAIRWISE_MIN_BYTES = 32 << 10;

  private static final Algorithm BRUCK =
      Algorithm.of("bruck", Alltoall::bruck)
          .onlyIf((shape, size) -> shape.bytes() <= Scratch.BYTES / 2 / size);
  static final Algorithm WINDOWED =
      Algorithm.of(
          "windowed",
          (draft, shape, rank, size) ->
              direct(draft.by(Round.Delivery.FANNED), shape, rank, size, draft.tuning().window()));
  static final Algorithm PAIRWISE =
      Algorithm.of("pairwise", (draft, shape, rank, size) -> direct(draft, shape, rank, size, 1));

  /** All transfers start at once, and the receivers pace them. */
  static final Algorithm GRANTED =
      Algorithm.of(
          "granted",
          (draft, shape, rank, size) ->
              direct(draft.by(Round.Delivery.IN_TURNS), shape, rank, size, size));

  @Override
  public List<Algorithm> algorithms() {
    return List.of(BRUCK, WINDOWED, PAIRWISE, GRANTED, TwoLevelBlocks.ALLTOALL);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (TwoLevelBlocks.alltoallPays(shape, placement)) {
      return TwoLevelBlocks.ALLTOALL;
    }
    int size = placement.size();
    boolean avoidsMesh = size > MOST_RANKS_IN_MESH && !placement.spansHosts();
    if (size >= BRUCK_MIN_RANKS
        && (shape.bytes() <= BRUCK_MAX_BYTES || avoidsMesh)
        && BRUCK.supports(shape, size)) {
      return BRUCK;
    }
    if (placement.spansHosts()) {
      return forAnySize(placement);
    }
    return shape.bytes() < PAIRWISE_MIN_BYTES ? WINDOWED : PAIRWISE;
  }

  /** Between two hosts, no port of a switch is offered more than another takes in. */
  static Algorithm forAnySize(Placement placement) {
    return Hosts.of(placement).groups().size() > 2 ? GRANTED : WINDOWED;
  }

  private static void direct(Draft draft, Shape shape, int rank, int size, int window) {
    if (shape.inPlace()) {
      swap(draft, shape, rank, size, window);
    } else {
      // A rank with nothing to exchange cannot tell whether the others are in place. One round
      // suits either order.
      boolean idle = Blocks.sent(shape).offset(size) + Blocks.received(shape).offset(size) == 0;
      exchange(draft, shape, rank, size, idle ? size : window);
    }
  }

  /** Sends ever further ahead and receives from as far behind, so that no rank is crowded. */
  private static void exchange(Draft draft, Shape shape, int rank, int size, int window) {
    Blocks sent = Blocks.sent(shape);
    Blocks received = Blocks.received(shape);
    draft.copy(sent.get(rank).in(INPUT), received.get(rank).in(OUTPUT));
    for (int distance = 1; distance < size; distance++) {
      int ahead = (rank + distance) % size;
      int behind = Math.floorMod(rank - distance, size);
      draft.send(ahead, sent.get(ahead).in(INPUT)).receive(behind, received.get(behind).in(OUTPUT));
      if (distance % window == 0) {
        draft.endRound();
      }
    }
  }

  /**
   * Two ranks swap blocks in the turn that their sum names, through scratch. All ranks keep that
   * order, so each can fill its rounds as its own counts allow without a deadlock.
   */
  private static void swap(Draft draft, Shape shape, int rank, int size, int window) {
    Blocks blocks = Blocks.received(shape);
    long budget = Scratch.units(shape, 1);
    long used = 0;
    int swaps = 0;
    for (int turn = 0; turn < size; turn++) {
      int peer = Math.floorMod(turn - rank, size);
      if (peer == rank) {
        continue;
      }
      for (Stretch slice : slices(blocks.get(peer), budget)) {
        if (swaps == window || slice.count() > budget - used) {
          draft.endRound();
          used = 0;
          swaps = 0;
        }
        var saved = new Range(SCRATCH, used, slice.count());
        draft.copy(slice.in(OUTPUT), saved).send(peer, saved).receive(peer, slice.in(OUTPUT));
        used += slice.count();
        swaps++;
      }
    }
  }

  /**
   * Full slices, whose lengths do not depend on the block's, and then a short one, even if it is
   * empty. So blocks of unequal length always differ in a slice that both ranks send.
   */
  private static List<Stretch> slices(Stretch block, long firstLength) {
    var slices = new ArrayList<Stretch>();
    long length = firstLength;
    long done = 0;
    while (block.count() - done >= length) {
      slices.add(new Stretch(block.offset() + done, length));
      done += length;
      if (slices.size() % Scratch.MAX_SEGMENTS == 0) {
        length *= 2;
      }
    }
    slices.add(new Stretch(block.offset() + done, block.count() - done));
    return slices;
  }

  /**
   * Slot i of scratch holds a block that has to go i ranks ahead in all. Each round moves the slots
   * with one bit set by that bit's distance, as one message.
   */
  private static void bruck(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    draft.copy(blocks.run(rank, size).in(shape.source()), blocks.run(0, size - rank).in(SCRATCH));
    draft.copy(blocks.run(0, rank).in(shape.source()), blocks.run(size - rank, size).in(SCRATCH));
    for (int distance = 1; distance < size; distance *= 2) {
      var moving = new ArrayList<Range>();
      for (int slot = distance; slot < size; slot += 2 * distance) {
        moving.add(blocks.run(slot, Math.min(slot + distance, size)).in(SCRATCH));
      }
      long length = moving.stream().mapToLong(Range::count).sum();
      var outgoing = new Range(SCRATCH, blocks.offset(size), length);
      var incoming = new Range(SCRATCH, blocks.offset(size) + length, length);
      long position = 0;
      for (Range slots : moving) {
        draft.copy(slots, new Stretch(position, slots.count()).of(outgoing));
        position += slots.count();
      }
      draft.send((rank + distance) % size, outgoing);
      draft.receive(Math.floorMod(rank - distance, size), incoming).endRound();
      position = 0;
      for (Range slots : moving) {
        draft.copy(new Stretch(position, slots.count()).of(incoming), slots);
        position += slots.count();
      }
    }
    for (int slot = 0; slot < size; slot++) {
      int origin = Math.floorMod(rank - slot, size);
      draft.copy(blocks.get(slot).in(SCRATCH), blocks.get(origin).in(OUTPUT));
    }
  }
}
