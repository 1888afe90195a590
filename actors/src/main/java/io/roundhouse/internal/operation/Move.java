package io.roundhouse.internal.operation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Step;
import org.jspecify.annotations.Nullable;

/**
 * A step of a schedule, in bytes. A send has only a source, and a receive only a target and perhaps
 * an operand. A local step has a source and a target, and if it reduces, its right operand.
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

  // A switch over types takes milliseconds to link.
  static Move of(Step step, int unit) {
    if (step instanceof Step.Send(int peer, Range source)) {
      return of(peer, source, NONE, NONE, false, unit);
    } else if (step instanceof Step.Receive(int peer, Range target)) {
      return of(peer, NONE, NONE, target, false, unit);
    } else if (step
        instanceof Step.ReceiveReduce(int peer, Range operand, Range target, boolean isLeft)) {
      return of(peer, NONE, operand, target, isLeft, unit);
    } else if (step instanceof Step.Copy(Range source, Range target)) {
      return of(0, source, NONE, target, false, unit);
    }
    Step.Reduce reduce = (Step.Reduce) step;
    return of(0, reduce.left(), reduce.right(), reduce.target(), false, unit);
  }

  private static Move of(
      int peer, Range source, Range operand, Range target, boolean arrivedIsLeft, int unit) {
    return new Move(
        peer,
        Math.max(source.count(), target.count()) * unit,
        regionOf(source),
        source.offset() * unit,
        regionOf(operand),
        operand.offset() * unit,
        regionOf(target),
        target.offset() * unit,
        arrivedIsLeft);
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable Region regionOf(Range range) {
    return range == NONE ? null : range.region();
  }
}
