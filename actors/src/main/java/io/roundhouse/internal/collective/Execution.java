package io.roundhouse.internal.collective;

import io.roundhouse.internal.matching.Inbound;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Outbound;
import io.roundhouse.internal.matching.Outcome;
import io.roundhouse.internal.matching.Window;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.observe.RoundEvent;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Step;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks a run's rounds: does their local steps, and turns the others into sends and receives. */
final class Execution {
  private final Run run;
  private final Run.Plan plan;
  private final Span scratch;
  private int nextRound;
  private @Nullable RoundEvent event;

  Execution(Run run, Span scratch) {
    this.run = run;
    this.plan = run.plan();
    this.scratch = scratch;
  }

  Run run() {
    return run;
  }

  /** Does local steps up to the next transfers and returns their round, or null at the end. */
  @Nullable Round advance() {
    if (event != null) {
      event.commit();
      event = null;
    }
    List<Round> rounds = plan.schedule().rounds();
    while (nextRound < rounds.size()) {
      Round round = rounds.get(nextRound++);
      for (int i = 0; i < round.local().size(); i++) {
        perform(round.local().get(i));
      }
      if (!round.transfers().isEmpty()) {
        if (RoundEvent.isRecorded()) {
          event =
              RoundEvent.begin(
                  run.group().ownWorldRank(),
                  plan.call().describe(run.sequence(), run.group()),
                  nextRound,
                  round.transfers().size());
        }
        return round;
      }
    }
    return null;
  }

  MatchingActor.Exchange exchange(Round round, Outcome<Object> outcome) {
    List<Step.Transfer> steps = round.transfers();
    int sendCount = 0;
    for (int i = 0; i < steps.size(); i++) {
      sendCount += steps.get(i) instanceof Step.Send ? 1 : 0;
    }
    Outbound[] sends = new Outbound[sendCount];
    Inbound[] receives = new Inbound[steps.size() - sendCount];
    for (int i = 0, sent = 0; i < steps.size(); i++) {
      switch (steps.get(i)) {
        case Step.Send(int peer, Range source) ->
            sends[sent++] =
                new Outbound(
                    run.group(), peer, run.sequence(), window(source), plan.call(), outcome);
        case Step.Receive(int peer, Range target) ->
            receives[i - sent] = receive(peer, target, null, outcome);
        case Step.ReceiveReduce(int peer, Range operand, Range target, boolean arrivedIsLeft) -> {
          Inbound.Reducing reducing =
              new Inbound.Reducing(combiner(), window(operand), arrivedIsLeft);
          receives[i - sent] = receive(peer, target, reducing, outcome);
        }
      }
    }
    return new MatchingActor.Exchange(
        run.group(),
        run.sequence(),
        plan.call(),
        sends,
        receives,
        round.delivery() == Round.Delivery.IN_TURNS);
  }

  private Inbound receive(
      int peer, Range target, Inbound.@Nullable Reducing how, Outcome<Object> outcome) {
    return new Inbound(
        run.group(), peer, run.sequence(), window(target), plan.call(), how, outcome);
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
    return Objects.requireNonNull(plan.combiner(), "the schedule reduces, without a reduction");
  }

  private Window window(Range range) {
    long offset = range.offset() * plan.unitBytes();
    long bytes = range.count() * plan.unitBytes();
    return switch (range.region()) {
      case INPUT -> plan.input().at(offset, bytes);
      case OUTPUT -> plan.output().at(offset, bytes);
      case SCRATCH -> new Window(scratch, offset, bytes, plan.type());
    };
  }
}
