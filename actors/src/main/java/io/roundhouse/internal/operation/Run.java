package io.roundhouse.internal.operation;

import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Fault;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One call of a collective, and its request. Its tag is the call's number. It passes back and forth
 * between its collective actor and, for each round's transfers, the messaging actor.
 */
public class Run<T extends @Nullable Object> extends Promise<T> {
  /** The tag of an ordinary call until it starts. */
  public static final long UNNUMBERED = -1;

  /** Its collective actor, as the messaging actor needs it. */
  public interface Runner {
    Scratch memory();

    /** The round's transfers that wait in no queue. */
    Set<Waits.Wait> away();

    /** The receive that it keeps for that step of each round. */
    Receive<?> receive(int index, Context context);

    /** The seat that it keeps for calls on a board. */
    Seat seat(Context context);

    /** The other transfers may wait for ever unless the call is revoked. */
    void onFailure(Run<?> run, Fault fault);

    void onRoundEnded(Run<?> run);
  }

  public final Context context;
  public Routine routine;
  public Span input;
  public Span output;
  public @Nullable Combiner combiner;
  public @Nullable Fault failure;

  public Span scratch = Contiguous.EMPTY;

  @SuppressWarnings("NullAway.Init") // The actor sets it when it starts.
  public Runner runner;

  /** How many rounds have begun. */
  public int rounds;

  /** The round's transfers that have yet to end. */
  public int pending;

  public Run(Context context, Plan plan) {
    this(context, plan.routine(), plan.input(), plan.output(), plan.combiner());
  }

  public Run(
      Context context, Routine routine, Span input, Span output, @Nullable Combiner combiner) {
    super(context.home);
    tag = UNNUMBERED;
    this.context = context;
    this.routine = routine;
    this.input = input;
    this.output = output;
    this.combiner = combiner;
  }

  /** On the loop, once it has its number. A call without buffers of its own may use its actor's. */
  public void onStart(Scratch memory) {}

  /** What its request yields. It may throw a {@link RoundhouseException}. */
  public @Nullable T result() {
    return null;
  }

  public final Routine.Moves round() {
    return routine.rounds()[rounds - 1];
  }

  public final Span region(@Nullable Region region) {
    return region == Region.OUTPUT ? output : region == Region.INPUT ? input : scratch;
  }

  /** Does so many bytes of a local step, from {@code start} on. */
  @SuppressWarnings("NullAway") // A schedule that reduces has a combiner.
  public final void perform(Move move, long start, long length) {
    Span source = region(move.source());
    Span target = region(move.target());
    long from = move.sourceOffset() + start;
    long to = move.targetOffset() + start;
    if (move.operand() == null) {
      Span.copy(source, from, target, to, length);
    } else {
      combiner.combine(
          source, from, region(move.operand()), move.operandOffset() + start, target, to, length);
    }
  }

  /** Combines a step's operand with all of its data, which lies in a frame or on a board. */
  public final void reduce(Move move, FrameMemory arrived, int at) {
    int size = (int) move.bytes();
    if (size <= Combiner.FEW_BYTES) {
      // One wide copy fetches the peer's lines side by side.
      Span copy = runner.memory().few(routine.type());
      copy.write(0, arrived, at, size);
      reduce(move, 0, copy, 0, size);
    } else {
      reduce(move, 0, arrived.segment(), at, size);
    }
  }

  /** Combines a step's operand, from {@code start} on, with a part of its data. */
  @SuppressWarnings("NullAway")
  final void reduce(Move move, long start, MemorySegment arrived, long from, long length) {
    if (arrived.isNative()) {
      combiner.combine(
          arrived,
          from,
          region(move.operand()),
          move.operandOffset() + start,
          region(move.target()),
          move.targetOffset() + start,
          length,
          move.arrivedIsLeft());
    } else {
      reduce(move, start, Span.of(arrived), from, length);
    }
  }

  @SuppressWarnings("NullAway")
  public final void reduce(Move move, long start, Span arrived, long from, long length) {
    Span operand = region(move.operand());
    long with = move.operandOffset() + start;
    boolean isLeft = move.arrivedIsLeft();
    combiner.combine(
        isLeft ? arrived : operand,
        isLeft ? from : with,
        isLeft ? operand : arrived,
        isLeft ? with : from,
        region(move.target()),
        move.targetOffset() + start,
        length);
  }

  public final void giveUp(Fault fault) {
    if (failure == null) {
      failure = fault;
      runner.onFailure(this, fault);
    }
  }

  public final void onTransferEnded() {
    if (--pending == 0) {
      runner.onRoundEnded(this);
    }
  }

  @Override
  protected final void expire(TimeLimit limit) {
    context.interrupter.expire(this, limit);
  }

  @Override
  protected final String reasonOf(Fault fault) {
    return context.group.reasonOf(fault);
  }

  @Override
  public final String toString() {
    return CallText.of(routine.signature()) + " on " + context.group.name();
  }
}
