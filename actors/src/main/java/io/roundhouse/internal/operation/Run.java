package io.roundhouse.internal.operation;

import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.wire.Fault;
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
