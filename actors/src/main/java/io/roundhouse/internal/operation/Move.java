package io.roundhouse.internal.operation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A step of a schedule, in bytes. A send has only a source, and a receive only a target and perhaps
 * an operand. A local step has a source and a target, and if it reduces, its right operand. A pin
 * is like a send and a take like a receive, with the offset in the slot at their other end; a
 * take's peer is a place on the board.
 */
public record Move(
    int peer,
    long bytes,
    @Nullable Region source,
    long sourceOffset,
    @Nullable Region operand,
    long operandOffset,
    @Nullable Region target,
    long targetOffset,
    boolean arrivedIsLeft) {
  private static final Range NONE = new Range(Region.INPUT, 0, 0);

  /** For one that has thrown while it wrote its target. */
  public Fault faultOf(Throwable cause) {
    return operand == null ? Fault.unwritable(cause) : Fault.causedBy("the reduction threw", cause);
  }

  // A switch over types takes milliseconds to link.
  static Move of(Step step, int unit) {
    if (step instanceof Step.Send(int peer, Range source)) {
      return of(peer, source, NONE, NONE, false, 0, unit);
    } else if (step instanceof Step.Receive(int peer, Range target)) {
      return of(peer, NONE, NONE, target, false, 0, unit);
    } else if (step
        instanceof Step.ReceiveReduce(int peer, Range operand, Range target, boolean isLeft)) {
      return of(peer, NONE, operand, target, isLeft, 0, unit);
    } else if (step instanceof Step.Copy(Range source, Range target)) {
      return of(0, source, NONE, target, false, 0, unit);
    } else if (step instanceof Step.Pin(Range source, long at)) {
      return of(0, source, NONE, NONE, false, at, unit);
    } else if (step instanceof Step.Take(int place, long at, Range target)) {
      return of(place, NONE, NONE, target, false, at, unit);
    } else if (step
        instanceof
        Step.TakeReduce(int place, long at, Range operand, Range target, boolean isLeft)) {
      return of(place, NONE, operand, target, isLeft, at, unit);
    }
    Step.Reduce reduce = (Step.Reduce) step;
    return of(0, reduce.left(), reduce.right(), reduce.target(), false, 0, unit);
  }

  private static Move of(
      int peer,
      Range source,
      Range operand,
      Range target,
      boolean arrivedIsLeft,
      long at,
      int unit) {
    return new Move(
        peer,
        Math.max(source.count(), target.count()) * unit,
        regionOf(source),
        (regionOf(source) == null ? at : source.offset()) * unit,
        regionOf(operand),
        operand.offset() * unit,
        regionOf(target),
        (regionOf(target) == null ? at : target.offset()) * unit,
        arrivedIsLeft);
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Region regionOf(Range range) {
    return range == NONE ? null : range.region();
  }
}
