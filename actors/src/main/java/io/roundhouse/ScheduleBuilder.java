package io.roundhouse;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects one rank's steps of a {@link CustomCollective}.
 *
 * <p>The sends and receives of a round run at once, so none may write what another reads or writes.
 * A send may wait until its peer reaches the receive. Between two ranks, sends meet receives in
 * order, with equal counts. Counts are in elements, or in groups where the reduction has them.
 */
@Incubating
public final class ScheduleBuilder {
  /** A range of elements of the input, the output or scratch memory. */
  public static final class Part {
    private final Range range;

    private Part(Region region, long offset, long count) {
      range = new Range(region, offset, count);
    }

    /** Returns its length. */
    public long count() {
      return range.count();
    }

    /** Returns a part of this part. */
    public Part slice(long offset, long count) {
      if (offset < 0 || count < 0 || count > count() - offset) {
        throw new IllegalArgumentException(
            "A slice of %d elements at offset %d does not fit a part of %d"
                .formatted(count, offset, count()));
      }
      return new Part(range.region(), range.offset() + offset, count);
    }
  }

  private final int rank;
  private final int size;
  private final Part input;
  private final Part output;
  private final boolean hasReduction;
  private final List<Round> rounds = new ArrayList<>();
  private final List<Step.Local> local = new ArrayList<>();
  private final List<Step.Transfer> transfers = new ArrayList<>();
  private long scratch;

  ScheduleBuilder(
      int rank, int size, long input, long output, boolean inPlace, boolean hasReduction) {
    this.rank = rank;
    this.size = size;
    this.input = new Part(inPlace ? Region.OUTPUT : Region.INPUT, 0, input);
    this.output = new Part(Region.OUTPUT, 0, output);
    this.hasReduction = hasReduction;
  }

  /** Returns the rank whose steps these are. */
  public int rank() {
    return rank;
  }

  /** Returns the number of ranks. */
  public int size() {
    return size;
  }

  /** Returns the send buffer, which may only be read. In place, it is the output. */
  public Part input() {
    return input;
  }

  /** Returns the receive buffer. */
  public Part output() {
    return output;
  }

  /** Returns further scratch memory, whose contents are undefined until written. */
  public Part scratch(long count) {
    if (count < 0 || count > Integer.MAX_VALUE - scratch) {
      throw new IllegalArgumentException(
          "A schedule can have 0 to 2^31 - 1 elements of scratch memory in total");
    }
    scratch += count;
    return new Part(Region.SCRATCH, scratch - count, count);
  }

  /** Sends a part to another rank. */
  public void send(int peer, Part source) {
    transfers.add(new Step.Send(peer, source.range));
  }

  /** Receives from another rank. */
  public void receive(int peer, Part target) {
    transfers.add(new Step.Receive(peer, target.range));
  }

  /**
   * Sets the target, which may be the operand, to the combination of the operand and what arrives.
   * The data of the lower of the two ranks is on the left.
   */
  public void receiveReduce(int peer, Part operand, Part target) {
    requireReduction();
    transfers.add(new Step.ReceiveReduce(peer, operand.range, target.range, peer < rank));
  }

  /** Copies a part, after all steps so far have finished. */
  public void copy(Part source, Part target) {
    add(new Step.Copy(source.range, target.range));
  }

  /** Combines two parts into a target, which may be either, after all steps so far. */
  public void reduce(Part left, Part right, Part target) {
    requireReduction();
    add(new Step.Reduce(left.range, right.range, target.range));
  }

  /** Makes later steps wait until all steps so far have finished. */
  public void nextRound() {
    if (!local.isEmpty() || !transfers.isEmpty()) {
      rounds.add(new Round(local, transfers));
      local.clear();
      transfers.clear();
    }
  }

  Schedule finish() {
    nextRound();
    return new Schedule(rounds, scratch);
  }

  private void add(Step.Local step) {
    if (!transfers.isEmpty()) {
      nextRound();
    }
    local.add(step);
  }

  private void requireReduction() {
    if (!hasReduction) {
      throw new IllegalArgumentException("This schedule reduces, so the call needs a Reduction");
    }
  }
}
