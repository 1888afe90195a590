package io.roundhouse.internal.matching;

import io.roundhouse.Status;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Window;
import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A receive. Its progress belongs to the matching actor; copy actors only write its chunks. */
public final class Inbound extends Wanted {
  private Window target;

  // With a combiner, what arrives is combined with the operand, rather than stored.
  private @Nullable Combiner combiner;
  private Window operand = Window.NONE;
  private boolean arrivedIsLeft;

  boolean inTurns;

  /** Its place among all that take turns: that of their schedules. */
  long turn;

  /** Its advertisement, if one was made. */
  @Nullable Invitation invitation;

  // The rendezvous, once matched.
  @Nullable Envelope envelope;
  long requested;
  long arrived;
  int nextChunk;
  int pulls;
  @Nullable Fault fault;
  private @Nullable RegisteredMemory held;

  /** Whether it has ended while chunks are still to come, which then go nowhere. */
  private boolean detached;

  public Inbound(
      Group group,
      int source,
      long tag,
      Window target,
      @Nullable Call call,
      Outcome<? super Status> outcome) {
    super(group, source, tag, call, outcome);
    this.target = target;
  }

  void reduceWith(Combiner how, Window other, boolean arrivedFirst) {
    combiner = how;
    operand = other;
    arrivedIsLeft = arrivedFirst;
  }

  /** Lets go of the buffers if it may be used again, and says whether it may. */
  boolean retire() {
    if (envelope != null || invitation != null) {
      return false;
    }
    target = Window.NONE;
    operand = Window.NONE;
    combiner = null;
    return true;
  }

  Inbound reuse(Group newGroup, int newSource, long newTag, Window newTarget, Call newCall) {
    restart(newGroup, newSource, newTag, newCall);
    target = newTarget;
    return this;
  }

  @Override
  String verb() {
    return "receive";
  }

  /** The id of the message that it has matched. */
  public long message() {
    return matched().sequence();
  }

  Envelope matched() {
    return Objects.requireNonNull(envelope);
  }

  public @Nullable Lease lease() {
    return matched().lease();
  }

  long capacityBytes() {
    return target.bytes();
  }

  /** Keeps a registered buffer from being freed, so that a device can read straight into it. */
  void holdTarget() {
    RegisteredMemory memory = target.registered();
    if (memory != null && combiner == null && memory.retain()) {
      held = memory;
    }
  }

  /** Returns the fault if the buffer has been closed meanwhile. */
  @Nullable Fault releaseTarget() {
    if (held == null) {
      return null;
    }
    held.release();
    return target.span().isAlive() ? null : Fault.of(Fault.Kind.OTHER, "the buffer was closed");
  }

  /** Null unless the rail's device can read straight into the buffer. */
  public @Nullable Registration registration(int rail) {
    return held == null ? null : held.on(rail);
  }

  public long offsetInRegistration() {
    return target.offsetIn(Objects.requireNonNull(held));
  }

  /** Chunks split at multiples of this. */
  public int unitBytes() {
    return combiner == null ? target.type().bytes() : combiner.unitBytes();
  }

  /** Why the matched message cannot be received, if it cannot. */
  @Nullable Fault objection(Envelope message) {
    Signature signature = message.signature();
    boolean typeFits = message.type() == target.type() || message.bytes() == 0;
    if (call != null && signature != null) {
      return call.signature().agreesWith(signature) && typeFits && message.bytes() == target.bytes()
          ? null
          : collectiveObjection(call, signature, message);
    }
    return typeFits && message.bytes() <= target.bytes() ? null : misfit(message);
  }

  private Fault collectiveObjection(Call mine, Signature theirs, Envelope message) {
    String reason =
        mine.signature().agreesWith(theirs)
            ? "in %s, rank %d sends %d %s where rank %d expects %d %s"
                .formatted(
                    mine,
                    message.source(),
                    message.count(),
                    message.type(),
                    group.rank(),
                    capacity(),
                    target.type())
            : mine.describeMismatch(message.source(), theirs);
    return Fault.of(Fault.Kind.MISMATCH, reason);
  }

  private Fault misfit(Envelope message) {
    String what =
        "rank %d sent %d %s elements with tag %d"
            .formatted(message.source(), message.count(), message.type(), message.tag());
    return message.type() == target.type()
        ? Fault.of(Fault.Kind.TRUNCATED, what + ", but the buffer holds " + capacity())
        : Fault.of(Fault.Kind.OTHER, what + ", but the buffer's type is " + target.type());
  }

  private long capacity() {
    return target.bytes() / target.type().bytes();
  }

  /** Returns false if that was done before, or if a device may be writing into the buffer. */
  synchronized boolean detach() {
    if (detached || held != null) {
      return false;
    }
    detached = true;
    return true;
  }

  /** For a copy actor, on any loop. */
  public synchronized @Nullable Fault write(
      long offset, MemorySegment source, long sourceOffset, long length) {
    return detached ? null : store(offset, source, sourceOffset, length);
  }

  /** Stores or reduces part of the message, and returns the fault if that fails. */
  @Nullable Fault store(long offset, MemorySegment source, long sourceOffset, long length) {
    try {
      long at = target.offset() + offset;
      if (combiner == null) {
        target.span().write(at, source, sourceOffset, length);
      } else {
        reduce(combiner, offset, source, sourceOffset, length);
      }
      return null;
    } catch (RuntimeException | Error e) {
      return Fault.causedBy(
          combiner == null ? "the buffer could not be written" : "the reduction threw", e);
    }
  }

  /** Stores a message that this rank has sent to itself. */
  @Nullable Fault copyFrom(Window source) {
    try {
      Span.copy(source.span(), source.offset(), target.span(), target.offset(), source.bytes());
      return null;
    } catch (RuntimeException e) {
      return Fault.causedBy("the buffers could not be copied", e);
    }
  }

  private void reduce(Combiner how, long offset, MemorySegment source, long from, long length) {
    Span mine = operand.span();
    long mineAt = operand.offset() + offset;
    long at = target.offset() + offset;
    if (source.isNative()) {
      how.combine(source, from, mine, mineAt, target.span(), at, length, arrivedIsLeft);
    } else if (arrivedIsLeft) {
      how.combine(Span.of(source), from, mine, mineAt, target.span(), at, length);
    } else {
      how.combine(mine, mineAt, Span.of(source), from, target.span(), at, length);
    }
  }
}
