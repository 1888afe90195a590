package io.roundhouse.internal.collective;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.Blocks;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Outcome;
import io.roundhouse.internal.matching.Transfers;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.wire.Fault;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one collective at a time, with one message for each finished round. */
public final class CollectiveActor extends LoopActor<CollectiveActor.Command> {
  /** The collective actor's protocol. */
  public sealed interface Command {}

  /** Only for an actor that is idle. */
  public record Start(Run run) implements Command {}

  private record TransferFailed(Fault fault) implements Command {}

  /** The matching actor has ended all transfers, after a fault here. */
  private record Aborted(Run run) implements Command {}

  private enum RoundFinished implements Command {
    INSTANCE
  }

  private final ActorRef<Command> self;
  private final ActorRef<MatchingActor.Command> matching;
  private final Blocks blocks;
  private final CollectivePool pool;
  private final Countdown round = new Countdown();
  private final Transfers transfers = new Transfers(round);
  private final Execution execution = new Execution();
  private @Nullable Fault failure;

  public static Behavior<Command> create(
      ActorRef<MatchingActor.Command> matching,
      Blocks blocks,
      CollectivePool pool,
      Consumer<Throwable> faults) {
    return Behaviors.setup(
        context -> new CollectiveActor(context.getSelf(), matching, blocks, pool, faults));
  }

  private CollectiveActor(
      ActorRef<Command> self,
      ActorRef<MatchingActor.Command> matching,
      Blocks blocks,
      CollectivePool pool,
      Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.matching = matching;
    this.blocks = blocks;
    this.pool = pool;
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case Start(Run run) -> start(run);
      case Aborted(Run run) -> {
        if (failure != null) {
          finish(run);
        }
      }
      case RoundFinished _ -> advance();
      case TransferFailed(Fault fault) -> giveUp(execution.run(), fault);
    }
  }

  @Override
  protected void onFault(Command command, Throwable cause) {
    Run run =
        command instanceof Start start
            ? start.run()
            : execution.isRunning() ? execution.run() : null;
    if (run != null) {
      failure = Fault.causedBy("its actor failed", cause);
      matching.tell(new MatchingActor.Abort(failure));
      self.tell(new Aborted(run));
    }
  }

  private void start(Run run) {
    try {
      execution.begin(run);
    } catch (OutOfMemoryError e) {
      giveUp(
          run,
          Fault.causedBy("it needs " + run.plan().scratchBytes() + " bytes of scratch memory", e));
    }
    advance();
  }

  private void advance() {
    for (Round next; failure == null && (next = localSteps()) != null; ) {
      transfers.clear(true);
      execution.beginRound(next, transfers);
      if (next.delivery() != Round.Delivery.REMOTE_MEMORY) {
        round.remaining.setRelease(next.transfers().size());
        matching.tell(transfers);
        return;
      }
      // Blocks that are there already end their round at once, without a message.
      round.remaining.setRelease(next.transfers().size() + 1);
      blocks.exchange(transfers);
      if (round.remaining.decrementAndGet() > 0) {
        return;
      }
      if (round.failed) {
        self.tell(RoundFinished.INSTANCE);
        return;
      }
    }
    finish(execution.run());
  }

  private @Nullable Round localSteps() {
    try {
      return execution.advance();
    } catch (RuntimeException | Error e) {
      giveUp(execution.run(), Fault.causedBy("a local copy or reduction threw", e));
      return null;
    }
  }

  /** The revocation ends the round's other transfers, here and on the other ranks. */
  private void giveUp(Run run, Fault fault) {
    if (failure == null) {
      failure = fault;
      matching.tell(new MatchingActor.Revoke(run.group(), run.sequence(), fault));
    }
  }

  private void finish(Run run) {
    Fault fault = failure;
    failure = null;
    execution.end();
    transfers.clear(fault == null);
    round.failed = false;
    pool.onFinished(self);
    if (fault == null) {
      run.outcome().succeed(null);
    } else {
      run.outcome().fail(fault, run.toString());
    }
  }

  /** Counts a round's transfers as they end, on whichever loop. */
  private final class Countdown implements Outcome<Object> {
    final AtomicInteger remaining = new AtomicInteger();

    /** Written before the count, and read after it. */
    boolean failed;

    @Override
    public void succeed(@Nullable Object result) {
      if (remaining.decrementAndGet() == 0) {
        self.tell(RoundFinished.INSTANCE);
      }
    }

    @Override
    public void fail(Fault fault, String transfer) {
      failed = true;
      self.tell(new TransferFailed(fault));
      succeed(null);
    }
  }
}
