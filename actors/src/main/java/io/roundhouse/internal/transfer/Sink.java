package io.roundhouse.internal.transfer;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Fault;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Where a message's payload goes: into a buffer, or combined with an operand on the way. It is
 * immutable, so copy actors may hold it. Each method returns the fault if it fails.
 */
public final class Sink {
  public final Extent target;

  private final @Nullable Combiner combiner;
  private final Extent operand;
  private final boolean arrivedIsLeft;

  public Sink(Extent target) {
    this(target, null, target, false);
  }

  public Sink(Extent target, @Nullable Combiner combiner, Extent operand, boolean arrivedIsLeft) {
    this.target = target;
    this.combiner = combiner;
    this.operand = operand;
    this.arrivedIsLeft = arrivedIsLeft;
  }

  /** Chunks split at multiples of this. */
  public int unitBytes() {
    return combiner == null ? target.type().bytes() : combiner.unitBytes();
  }

  /** The memory that a device could read the message straight into, if there is any. */
  public @Nullable RegisteredMemory registered() {
    return combiner == null ? target.registered() : null;
  }

  /** The part of a heap array that a socket could read a chunk straight into, if there is one. */
  public @Nullable MemorySegment inArray(long offset, int length) {
    return combiner == null ? target.inArray(offset, length) : null;
  }

  /** Takes a whole message from its frame. */
  public @Nullable Fault store(FrameMemory ring, int at, int length) {
    try {
      if (combiner == null) {
        target.span().write(target.offset(), ring, at, length);
        return null;
      }
      if (combiner.combineFew(ring, at, operand, target)) {
        return null;
      }
    } catch (RuntimeException | Error e) {
      return faultOf(e);
    }
    return store(0, ring.segment, at, length);
  }

  /** Takes part of a message from a slot or a frame. */
  public @Nullable Fault store(long offset, MemorySegment source, long from, long length) {
    long at = target.offset() + offset;
    try {
      if (combiner == null) {
        target.span().write(at, source, from, length);
      } else if (source.isNative()) {
        combiner.combine(
            source,
            from,
            operand.span(),
            operand.offset() + offset,
            target.span(),
            at,
            length,
            arrivedIsLeft);
      } else {
        return store(offset, Span.of(source), from, length);
      }
      return null;
    } catch (RuntimeException | Error e) {
      return faultOf(e);
    }
  }

  /** Takes part of a message from a stored copy, or from this rank's own send. */
  public @Nullable Fault store(long offset, Span source, long from, long length) {
    long at = target.offset() + offset;
    long operandAt = operand.offset() + offset;
    try {
      if (combiner == null) {
        Span.copy(source, from, target.span(), at, length);
      } else if (arrivedIsLeft) {
        combiner.combine(source, from, operand.span(), operandAt, target.span(), at, length);
      } else {
        combiner.combine(operand.span(), operandAt, source, from, target.span(), at, length);
      }
      return null;
    } catch (RuntimeException | Error e) {
      return faultOf(e);
    }
  }

  private Fault faultOf(Throwable cause) {
    return Fault.causedBy(
        combiner == null ? "the buffer could not be written" : "the reduction threw", cause);
  }
}
