package io.roundhouse.internal.collective;

import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.observe.RoundEvent;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Move;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Scratch;
import io.roundhouse.internal.operation.Seat;
import io.roundhouse.internal.operation.Sequel;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.wire.Fault;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs one collective at a time: it does each round's local steps and those on a board, and passes
 * the run on for its messages.
 */
public final class CollectiveActor extends LoopActor<Run<?>> implements Run.Runner {
  private final LoopRef<Run<?>> self;
  private final CollectivePool pool;
  private final Scratch scratch = new Scratch();
  private final Set<Waits.Wait> away = new LinkedHashSet<>();
  private final BoardRounds onBoard;
  private @Nullable Receive<?>[] receives = {};
  private @Nullable Seat seat;

  // How far the next round's local steps have got.
  private int nextMove;
  private long bytesDone;

  private @Nullable RoundEvent event;

  CollectiveActor(LoopRef<Run<?>> self, CollectivePool pool, Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.pool = pool;
    onBoard = new BoardRounds(pool.loop.isCrowded());
  }

  /** The run has begun, or a round or a slice of local work has ended. */
  @Override
  public void onMessage(Run<?> run) {
    if (run.runner == null) {
      run.runner = this;
      run.onStart(scratch);
      if (scratch.takesLong(run.routine.scratchBytes())) {
        continueLater(run);
        return;
      }
    }
    Seat taken = seat != null && seat.isTaken() ? seat : null;
    if (taken != null && !taken.mayGoOn()) {
      return;
    }
    Routine routine = run.routine;
    if (run.scratch.bytes() < routine.scratchBytes() && run.failure == null) {
      try {
        run.scratch = scratch.of(routine.type(), routine.scratchBytes());
      } catch (OutOfMemoryError e) {
        run.giveUp(
            Fault.causedBy("it needs " + routine.scratchBytes() + " bytes of scratch memory", e));
      }
    }
    if (event != null) {
      event.commit();
      event = null;
    }
    while (run.failure == null && run.rounds < routine.rounds().length) {
      Routine.Moves round = routine.rounds()[run.rounds];
      if (round.isOnBoard()) {
        BoardRounds.Pause pause = onBoard.perform(run, Objects.requireNonNull(taken));
        if (pause == BoardRounds.Pause.NONE) {
          continue;
        }
        if (pause == BoardRounds.Pause.SLICE_ENDED) {
          continueLater(run);
        }
        return;
      }
      if (round.local().length > 0 && !performLocal(run, round.local())) {
        return;
      }
      run.rounds++;
      if (round.exchanges()) {
        if (Recorded.rounds()) {
          event = begin(run, run.rounds, round.sends().length + round.receives().length);
        }
        pool.rounds.pass(run);
        return;
      }
    }
    if (routine.sequel() != null && run.failure == null) {
      askForSequel(run, routine.sequel());
      return;
    }
    Fault failure = run.failure;
    if (taken != null && taken.isTaken()) {
      onBoard.abandon();
      run.context.seats.leave(taken);
    }
    Object result = null;
    RoundhouseException refusal = null;
    try {
      result = failure == null ? run.result() : null;
    } catch (RoundhouseException e) {
      refusal = e;
    }
    run.input = run.output = run.scratch = Contiguous.EMPTY;
    run.combiner = null;
    scratch.onRunEnded();
    // First, so that the caller's next collective finds this actor idle.
    pool.onIdle(this, run);
    if (failure != null) {
      // A copy actor may still know of them.
      receives = new Receive<?>[0];
      nextMove = 0;
      bytesDone = 0;
      run.fail(failure);
    } else if (refusal != null) {
      run.fail(refusal);
    } else {
      succeed(run, result);
    }
  }

  @Override
  public Scratch memory() {
    return scratch;
  }

  @Override
  public Set<Waits.Wait> away() {
    return away;
  }

  @Override
  public Receive<?> receive(int index, Context context) {
    if (index == receives.length) {
      receives = Arrays.copyOf(receives, 2 * index + 1);
    }
    Receive<?> receive = receives[index];
    if (receive == null) {
      receive = receives[index] = new Receive<>(context, 0, 0, Contiguous.EMPTY, false);
    }
    return receive;
  }

  @Override
  public Seat seat(Context context) {
    if (seat == null) {
      seat = new Seat(context);
    }
    return seat;
  }

  @Override
  public void onFailure(Run<?> run, Fault fault) {
    pool.revoke(run, fault);
  }

  @Override
  public void onRoundEnded(Run<?> run) {
    self.pass(run);
  }

  @Override
  protected void onStop() {
    scratch.free();
  }

  @SuppressWarnings("unchecked") // It is the run's own result.
  private static <T extends @Nullable Object> void succeed(Run<T> run, @Nullable Object result) {
    run.succeed((T) result);
  }

  /**
   * Does a slice of the steps, and returns whether they are all done. If not, a message follows.
   */
  private boolean performLocal(Run<?> run, Move[] moves) {
    long budget = EventLoop.SLICE_BYTES;
    try {
      for (; nextMove < moves.length; nextMove++, bytesDone = 0) {
        Move move = moves[nextMove];
        long left = move.bytes() - bytesDone;
        long length = left <= budget ? left : budget - budget % run.routine.unitBytes();
        run.perform(move, bytesDone, length);
        bytesDone += length;
        budget -= length;
        if (length < left) {
          continueLater(run);
          return false;
        }
      }
    } catch (RuntimeException | Error e) {
      run.giveUp(Fault.causedBy("a local copy or reduction threw", e));
      self.pass(run);
      return false;
    }
    nextMove = 0;
    return true;
  }

  private void continueLater(Run<?> run) {
    pool.loop.defer(() -> self.pass(run));
  }

  /** Until the answer comes, the actor leaves its run alone. */
  private void askForSequel(Run<?> run, Sequel sequel) {
    Sequel.Answer answer =
        new Sequel.Answer() {
          @Override
          public void proceed(Plan next) {
            resume(
                () -> {
                  run.routine = next.routine();
                  run.input = next.input();
                  run.output = next.output();
                  run.combiner = next.combiner();
                  run.rounds = 0;
                  run.scratch = Contiguous.EMPTY;
                });
          }

          @Override
          public void giveUp(Fault fault) {
            resume(() -> run.giveUp(fault));
          }

          private void resume(Runnable change) {
            pool.loop.execute(
                () -> {
                  change.run();
                  self.pass(run);
                });
          }
        };
    String rank = "rank " + run.context.group.rank();
    try {
      sequel.after(run, answer);
    } catch (OutOfMemoryError e) {
      answer.giveUp(Fault.causedBy(rank + " cannot allocate memory for the data", e));
    } catch (RuntimeException e) {
      answer.giveUp(Fault.causedBy(rank + " could not plan its next rounds", e));
    }
  }

  static @Nullable RoundEvent begin(Run<?> run, int round, int transfers) {
    Group group = run.context.group;
    return transfers == 0
        ? null
        : RoundEvent.begin(
            group.ownWorldRank(),
            CallText.numbered(run.routine.signature(), run.tag, group),
            round,
            transfers);
  }
}
