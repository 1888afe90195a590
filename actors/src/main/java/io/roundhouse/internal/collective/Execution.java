package io.roundhouse.internal.collective;

import io.roundhouse.internal.matching.Transfers;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Window;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.observe.RoundEvent;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Step;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** Walks one run's rounds after another's: does their local steps, and lists their transfers. */
final class Execution {
  private static final Span NO_SCRATCH = Window.NONE.span();

  private static final long MOST_KEPT_SCRATCH_BYTES = 4 << 20;

  private Span scratch = NO_SCRATCH;
  private @Nullable Run run;
  private int nextRound;
  private @Nullable RoundEvent event;

  /**
   * @throws OutOfMemoryError if there is no room for the scratch memory; the run has then begun
   */
  void begin(Run next) {
    run = next;
    nextRound = 0;
    long bytes = next.plan().scratchBytes();
    if (scratch.bytes() < bytes) {
      scratch = Span.of(Arena.ofAuto().allocate(bytes, BitUtil.CACHE_LINE_LENGTH));
    }
  }

  boolean isRunning() {
    return run != null;
  }

  Run run() {
    return Objects.requireNonNull(run);
  }

  void end() {
    endRound();
    run = null;
    if (scratch.bytes() > MOST_KEPT_SCRATCH_BYTES) {
      scratch = NO_SCRATCH;
    }
  }

  /** Does local steps up to the next transfers and returns their round, or null at the end. */
  @Nullable Round advance() {
    endRound();
    List<Round> rounds = run().plan().schedule().rounds();
    while (nextRound < rounds.size()) {
      Round round = rounds.get(nextRound++);
      for (int i = 0; i < round.local().size(); i++) {
        perform(round.local().get(i));
      }
      if (!round.transfers().isEmpty()) {
        return round;
      }
    }
    return null;
  }

  void beginRound(Round round, Transfers transfers) {
    Run run = run();
    List<Step.Transfer> steps = round.transfers();
    if (Recorded.rounds()) {
      String name = run.plan().call().describe(run.sequence(), run.group());
      event = RoundEvent.begin(run.group().ownWorldRank(), name, nextRound, steps.size());
    }
    transfers.begin(
        run.group(),
        run.sequence(),
        run.plan().call(),
        round.delivery() == Round.Delivery.IN_TURNS);
    for (int i = 0; i < steps.size(); i++) {
      switch (steps.get(i)) {
        case Step.Send(int peer, Range source) -> transfers.send(peer, window(source));
        case Step.Receive(int peer, Range target) -> transfers.receive(peer, window(target));
        case Step.ReceiveReduce(int peer, Range operand, Range target, boolean arrivedIsLeft) ->
            transfers.receiveAndReduce(
                peer, window(target), combiner(), window(operand), arrivedIsLeft);
      }
    }
  }

  private void endRound() {
    if (event != null) {
      event.commit();
      event = null;
    }
  }

  private void perform(Step.Local step) {
    switch (step) {
      case Step.Copy(Range source, Range target) -> {
        Window from = window(source);
        Window to = window(target);
        Span.copy(from.span(), from.offset(), to.span(), to.offset(), to.bytes());
      }
      case Step.Reduce(Range left, Range right, Range target) -> {
        Window a = window(left);
        Window b = window(right);
        Window to = window(target);
        combiner()
            .combine(
                a.span(), a.offset(), b.span(), b.offset(), to.span(), to.offset(), to.bytes());
      }
    }
  }

  private Combiner combiner() {
    return Objects.requireNonNull(
        run().plan().combiner(), "the schedule reduces, without a reduction");
  }

  private Window window(Range range) {
    Run.Plan plan = run().plan();
    long offset = range.offset() * plan.unitBytes();
    long bytes = range.count() * plan.unitBytes();
    return switch (range.region()) {
      case INPUT -> plan.input().at(offset, bytes);
      case OUTPUT -> plan.output().at(offset, bytes);
      case SCRATCH -> new Window(scratch, offset, bytes, plan.type());
    };
  }
}
