package io.roundhouse.internal.collective;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.observe.RoundEvent;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.transfer.Sink;
import io.roundhouse.internal.transfer.Transfers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks one run's rounds after another's: does their local steps, and lists their transfers. */
final class Execution {
  final ScratchMemory scratch = new ScratchMemory();
  private int nextRound;

  // How far the next round's local steps have got.
  private int nextStep;
  private long stepBytesDone;

  private @Nullable RoundEvent event;

  void end() {
    endRound();
    nextRound = 0;
    nextStep = 0;
    stepBytesDone = 0;
    scratch.onRunEnded();
  }

  /** The round that is to run next, or null at the end. */
  Script.@Nullable Steps next(Run run) {
    endRound();
    Script.Steps[] rounds = run.plan().routine().script().rounds;
    return nextRound < rounds.length ? rounds[nextRound] : null;
  }

  /** Does a slice of the round's local steps, and returns whether they are all done. */
  boolean performLocal(Run.Plan plan, Script.Steps round) {
    int unit = plan.routine().unitBytes();
    long budget = EventLoop.SLICE_BYTES;
    for (; nextStep < round.local().length; nextStep++, stepBytesDone = 0) {
      Step.Local step = round.local()[nextStep];
      Extent target = extent(plan, step.target());
      long length = Math.min(target.bytes() - stepBytesDone, budget - budget % unit);
      perform(plan, step, target, stepBytesDone, length);
      stepBytesDone += length;
      budget -= length;
      if (stepBytesDone < target.bytes()) {
        return false;
      }
    }
    return true;
  }

  /** Moves past a round whose local steps are done, and returns its transfers if it exchanges. */
  @Nullable Transfers pass(Run run, Script.Steps round, Transfers.Listener listener) {
    nextRound++;
    nextStep = 0;
    if (!round.exchanges()) {
      return null;
    }
    Run.Plan plan = run.plan();
    Step.Send[] sends = round.sends();
    Step.Transfer[] receives = round.receives();
    if (Recorded.rounds()) {
      record(run, sends.length + receives.length);
    }
    Transfers transfers =
        new Transfers(
            run.group(),
            run.sequence(),
            plan.routine().call(),
            round.delivery(),
            sends.length,
            receives.length,
            listener);
    for (int i = 0; i < sends.length; i++) {
      transfers.setSend(i, sends[i].peer(), extent(plan, sends[i].source()));
    }
    for (int i = 0; i < receives.length; i++) {
      if (receives[i] instanceof Step.ReceiveReduce step) {
        transfers.setReceive(
            i,
            step.peer(),
            new Sink(
                extent(plan, step.target()),
                combiner(plan),
                extent(plan, step.operand()),
                step.arrivedIsLeft()));
      } else if (receives[i] instanceof Step.Receive step) {
        transfers.setReceive(i, step.peer(), new Sink(extent(plan, step.target())));
      }
    }
    return transfers;
  }

  private void record(Run run, int transfers) {
    if (transfers > 0) {
      String name = run.plan().routine().call().describe(run.sequence(), run.group());
      event = RoundEvent.begin(run.group().ownWorldRank(), name, nextRound, transfers);
    }
  }

  private void endRound() {
    if (event != null) {
      event.commit();
      event = null;
    }
  }

  private void perform(Run.Plan plan, Step.Local step, Extent to, long done, long length) {
    if (step instanceof Step.Copy copy) {
      Extent from = extent(plan, copy.source());
      Span.copy(from.span(), from.offset() + done, to.span(), to.offset() + done, length);
    } else if (step instanceof Step.Reduce reduce) {
      Extent a = extent(plan, reduce.left());
      Extent b = extent(plan, reduce.right());
      combiner(plan)
          .combine(
              a.span(),
              a.offset() + done,
              b.span(),
              b.offset() + done,
              to.span(),
              to.offset() + done,
              length);
    }
  }

  private static Combiner combiner(Run.Plan plan) {
    return Objects.requireNonNull(
        plan.routine().combiner(), "the schedule reduces, without a reduction");
  }

  private Extent extent(Run.Plan plan, Range range) {
    int unit = plan.routine().unitBytes();
    long offset = range.offset() * unit;
    long bytes = range.count() * unit;
    if (range.region() == Region.SCRATCH) {
      return new Extent(scratch.span(), offset, bytes, plan.routine().type());
    }
    return (range.region() == Region.INPUT ? plan.input() : plan.output()).at(offset, bytes);
  }
}
