package io.roundhouse.internal.collective;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.transfer.Transfers;
import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one collective at a time, with one message for each finished round. */
public final class CollectiveActor extends LoopActor<CollectiveActor.Command>
    implements Transfers.Listener, Sequel.Answer {
  /**
   * The collective actor's protocol. A {@link Run} is only for an actor that is idle, or that waits
   * for a sequel.
   */
  public sealed interface Command permits Run, Continue, TransferFailed {}

  /** A round has ended, or the loop has had its turn between two slices of local work. */
  private enum Continue implements Command {
    INSTANCE
  }

  private record TransferFailed(Fault fault) implements Command {}

  /**
   * What collective actors work with.
   *
   * @param deferred see {@link EventLoop#defer}
   */
  public record Wiring(
      ActorRef<Transfers> rounds,
      ActorRef<MessagingActor.Command> messaging,
      ActorRef<CollectivePool.Command> pool,
      Executor deferred) {}

  private final ActorRef<Command> self;
  private final Wiring wiring;

  private final Execution execution = new Execution();
  private @Nullable Run run;
  private @Nullable Fault failure;

  public CollectiveActor(ActorRef<Command> self, Wiring wiring, Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.wiring = wiring;
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof TransferFailed(Fault fault)) {
      giveUp(Objects.requireNonNull(run), fault);
      return;
    }
    if (command instanceof Run started) {
      run = started;
    }
    Run current = Objects.requireNonNull(run);
    long lacking = execution.scratch.lacking(current.plan().routine());
    if (lacking > EventLoop.SLICE_BYTES && command instanceof Run) {
      continueLater();
      return;
    }
    if (lacking > 0) {
      allocateScratch(current, lacking);
    }
    advance(current);
  }

  /** For the messaging actor. */
  @Override
  public void onEnded() {
    self.tell(Continue.INSTANCE);
  }

  /** For the messaging actor. */
  @Override
  public void onFailure(Fault fault) {
    self.tell(new TransferFailed(fault));
  }

  /** For a sequel, during which the actor leaves its run alone. */
  @Override
  public void proceed(Run.Plan next) {
    Run current = Objects.requireNonNull(run);
    self.tell(new Run(current.group(), current.sequence(), next, current.outcome()));
  }

  /** For a sequel. */
  @Override
  public void giveUp(Fault fault) {
    onFailure(fault);
    onEnded();
  }

  @Override
  protected void onStop() {
    execution.scratch.free();
  }

  private void advance(Run current) {
    for (Script.Steps round; failure == null && (round = execution.next(current)) != null; ) {
      if (round.local().length > 0 && !performLocal(current, round)) {
        return;
      }
      Transfers transfers = execution.pass(current, round, this);
      if (transfers != null) {
        wiring.rounds.tell(transfers);
        return;
      }
    }
    Sequel sequel = current.plan().routine().sequel();
    if (sequel == null || failure != null) {
      finish(current);
    } else {
      execution.end();
      ask(sequel, current);
    }
  }

  private void ask(Sequel sequel, Run current) {
    try {
      sequel.after(current.plan(), this);
    } catch (OutOfMemoryError e) {
      giveUp(
          Fault.causedBy(
              "rank " + current.group().rank() + " cannot allocate memory for the data", e));
    } catch (RuntimeException e) {
      giveUp(
          Fault.causedBy("rank " + current.group().rank() + " could not plan its next rounds", e));
    }
  }

  /** Returns whether the round's local steps are done. If not, a message follows. */
  private boolean performLocal(Run current, Script.Steps round) {
    try {
      if (execution.performLocal(current.plan(), round)) {
        return true;
      }
      continueLater();
    } catch (RuntimeException | Error e) {
      giveUp(current, Fault.causedBy("a local copy or reduction threw", e));
      onEnded();
    }
    return false;
  }

  private void allocateScratch(Run current, long bytes) {
    try {
      execution.scratch.allocate(current.plan().routine().type(), bytes);
    } catch (OutOfMemoryError e) {
      giveUp(current, Fault.causedBy("it needs " + bytes + " bytes of scratch memory", e));
    }
  }

  private void continueLater() {
    wiring.deferred.execute(this::onEnded);
  }

  /** The revocation ends the round's other transfers, here and on the other ranks. */
  private void giveUp(Run current, Fault fault) {
    if (failure == null) {
      failure = fault;
      wiring.messaging.tell(new MessagingActor.Revoke(current.group(), current.sequence(), fault));
    }
  }

  private void finish(Run current) {
    Fault fault = failure;
    failure = null;
    run = null;
    execution.end();
    // First, so that the caller's next collective finds this actor idle.
    wiring.pool.tell(new CollectivePool.Idle(self, current.group().context()));
    if (fault == null) {
      current.outcome().succeed(null);
    } else {
      current.outcome().fail(fault, current);
    }
  }
}
