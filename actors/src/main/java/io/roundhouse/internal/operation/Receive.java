package io.roundhouse.internal.operation;

import io.roundhouse.ElementType;
import io.roundhouse.Status;
import io.roundhouse.internal.memory.Borrowed;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A receive into part of a span, which may combine what arrives with an operand on the way. Once it
 * has matched nothing in it changes, so copy actors may store into it. A collective's actor binds
 * its own again and again, unless one has failed.
 */
public non-sealed class Receive<T extends @Nullable Object> extends Wanted<T> {
  public static final int NO_TURN = -1;

  public Span target;
  public long offset;
  public long bytes;

  /** Its place in an all-to-all whose senders take turns. */
  public int turn = NO_TURN;

  private final boolean untyped;

  /** Null unless it reduces. */
  private @Nullable Move reduction;

  /** If it is untyped, it takes the bytes of a message of any type. */
  public Receive(Context context, int source, int tag, Span target, boolean untyped) {
    super(context, source, tag);
    this.target = target;
    this.untyped = untyped;
    bytes = target.bytes();
  }

  /** Makes it a step of a collective. */
  public final void bind(Run<?> of, Move move) {
    Span region = of.region(move.target());
    bytes = move.bytes();
    offset = move.targetOffset();
    if (region instanceof Joined) {
      // Its parts may differ in type.
      region = region.slice(offset, bytes);
      offset = 0;
    }
    target = region;
    context = of.context;
    run = of;
    member = move.peer();
    tag = of.tag;
    reduction = move.operand() == null ? null : move;
    ended = false;
  }

  /** What its request yields. Only a receive that yields something else overrides it. */
  @SuppressWarnings("unchecked")
  protected T result(Status status) {
    return (T) status;
  }

  /** Takes an eager message out of its frame, and ends. */
  @CompiledAlone
  public final void accept(FrameMemory ring, int frame, int length) {
    long head = Envelope.head(ring, frame);
    int header = Envelope.headerBytes(head);
    int size = length - header;
    Run<?> call = run;
    boolean fits =
        Envelope.isOfType(head, target.type())
            && (call == null
                ? size < bytes || (size == bytes && size > 0)
                : size == bytes && Envelope.isSigned(ring, frame, call.routine.signature()));
    Fault fault = fits ? null : objection(Envelope.read(ring, frame, length));
    if (fault == null && size > 0) {
      try {
        if (reduction == null) {
          target.write(offset, ring, frame + header, size);
        } else {
          Objects.requireNonNull(call).reduce(reduction, ring, frame + header);
        }
      } catch (RuntimeException | Error e) {
        fault = faultOf(e);
      }
    }
    finish(Envelope.source(head), Envelope.tag(ring, frame), size, fault);
  }

  /** Call it once, when a message has matched. Says why that cannot be received, if it cannot. */
  public @Nullable Fault objection(Envelope message) {
    ElementType type = target.type();
    boolean sameType = message.type() == type || message.bytes() == 0;
    long capacity = bytes / type.bytes();
    if (run != null && message.signature() != null) {
      Signature mine = run.routine.signature();
      int rank = context.group.rank();
      Fault mismatch = CallText.mismatch(rank, mine, message.source(), message.signature());
      return mismatch != null || (sameType && message.bytes() == bytes)
          ? mismatch
          : Fault.of(
              Fault.Kind.MISMATCH,
              "in %s, rank %d sends %d %s where rank %d expects %d %s"
                  .formatted(
                      CallText.of(mine),
                      message.source(),
                      message.count(),
                      message.type(),
                      rank,
                      capacity,
                      type));
    }
    boolean typeFits =
        sameType || untyped || (message.untyped() && message.bytes() % type.bytes() == 0);
    if (typeFits && message.bytes() <= bytes) {
      return null;
    }
    String what =
        "rank %d sent %d %s elements with tag %d"
            .formatted(message.source(), message.count(), message.type(), message.tag());
    return typeFits
        ? Fault.of(
            Fault.Kind.TRUNCATED,
            what
                + ", but the buffer holds "
                + capacity
                + (message.type() == type ? "" : " " + type))
        : Fault.of(Fault.Kind.OTHER, what + ", but the buffer's type is " + type);
  }

  /** Succeeds if there is no fault. */
  @CompiledAlone
  public final void finish(int source, long messageTag, long size, @Nullable Fault fault) {
    Run<?> call = run;
    if (fault != null) {
      fail(fault);
    } else if (end()) {
      T result =
          call != null
              ? null
              : result(
                  new Status(
                      source,
                      (int) messageTag,
                      size >> Integer.numberOfTrailingZeros(target.type().bytes())));
      target = Contiguous.EMPTY;
      if (call == null) {
        succeed(result);
      } else {
        run = null;
        call.onTransferEnded();
      }
    }
  }

  /** Chunks split at multiples of this. */
  public final int unitBytes() {
    return reduction == null
        ? target.type().bytes()
        : Objects.requireNonNull(reducing().combiner).unitBytes();
  }

  /** The memory that a device could read the message straight into, if there is any. */
  public final @Nullable RegisteredMemory registered() {
    return reduction == null ? target.registered() : null;
  }

  /** The part of a heap array that a socket could read a chunk straight into, if there is one. */
  public final @Nullable MemorySegment inArray(long start, int length) {
    return reduction == null ? target.inArray(offset + start, length) : null;
  }

  /** Takes part of a message from a slot or a frame, and returns the fault if that fails. */
  @CompiledAlone
  public final @Nullable Fault store(long start, MemorySegment source, long from, long length) {
    try {
      if (reduction == null) {
        target.write(offset + start, source, from, length);
      } else {
        reducing().reduce(reduction, start, source, from, length);
      }
      return null;
    } catch (RuntimeException | Error e) {
      return faultOf(e);
    }
  }

  /**
   * Takes part of a message from its sender's buffer, and returns the fault if that fails.
   *
   * @throws Borrowed.Unavailable if that is another rank's, and was taken back
   */
  public final @Nullable Fault store(long start, Span source, long from, long length) {
    try {
      if (reduction == null) {
        Span.copy(source, from, target, offset + start, length);
      } else {
        reducing().reduce(reduction, start, source, from, length);
      }
      return null;
    } catch (Borrowed.Unavailable e) {
      throw e;
    } catch (RuntimeException | Error e) {
      return faultOf(e);
    }
  }

  @Override
  final void letGoOfBuffer() {
    target = Contiguous.EMPTY;
  }

  @Override
  public final String verb() {
    return "receive";
  }

  private Run<?> reducing() {
    return Objects.requireNonNull(run);
  }

  private Fault faultOf(Throwable cause) {
    return reduction == null ? Fault.unwritable(cause) : reduction.faultOf(cause);
  }
}
