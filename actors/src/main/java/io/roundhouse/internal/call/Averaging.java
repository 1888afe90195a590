package io.roundhouse.internal.call;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Sequel;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.Averages;
import io.roundhouse.internal.reduction.BuiltIn;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import java.lang.foreign.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a sum into an average that is finite whenever the values are.
 *
 * <p>The ranks first find out whether any has a value so large that a sum could overflow. Only then
 * do they also sum scaled copies, which stand in for the sums that are not finite. Scaling always
 * would lose the smallest values.
 */
final class Averaging implements Sequel {
  private static final Arithmetic MAX = Arithmetic.of(BuiltIn.MAX);

  private final Averages arithmetic;
  private final Routine sum;
  private final Routine vote;
  private final Routine overInput;
  private final Routine overResults;

  /** Null if this rank's result needs no division. */
  private final @Nullable Combiner dividing;

  /**
   * @param results how many elements at the output's start hold this rank's result
   * @param ranks how many ranks have given to them
   */
  private Averaging(Members members, Plan plan, long results, int ranks) {
    sum = plan.routine();
    arithmetic = new Averages(sum.type(), members.size(), ranks);
    Schedule voting = members.schedule(Shape.allreduce(1, Long.BYTES, true, true));
    vote = Routine.of(sum.signature(), ElementType.LONG, Long.BYTES, voting);
    overInput = elementwise(plan.input().count());
    overResults = elementwise(results);
    dividing = results == 0 || ranks <= 1 ? null : arithmetic.dividing();
  }

  /** Leaves the plan of any other reduction as it is. */
  static Plan of(Members members, Plan sum, Arithmetic op, long results, int ranks) {
    if (!op.equals(Arithmetic.AVERAGE) || members.size() == 1 || sum.input().count() == 0) {
      return sum;
    }
    Averaging averaging = new Averaging(members, sum, results, ranks);
    Routine start =
        Routine.of(sum.routine().signature(), sum.routine().type(), 1, new Schedule(List.of(), 0));
    return new Plan(start.followedBy(averaging), sum.input(), sum.output(), sum.combiner());
  }

  @Override
  public void after(Run<?> run, Answer answer) {
    Span input = run.input;
    Plan summing =
        new Plan(
            sum,
            input,
            run.output,
            Arithmetic.AVERAGE.combinerFor(input, sum.type(), sum.repeatsWork()));
    long[] large = new long[1];
    Span flag = Contiguous.of(large);
    Plan voting = new Plan(vote, flag, flag, MAX.combiner(ElementType.LONG, false));
    answer.proceed(
        new Plan(overInput, input, input, arithmetic.flaggingLarge(large))
            .then(() -> voting.then(() -> large[0] == 0 ? plain(summing) : rescued(summing))));
  }

  private Plan plain(Plan summing) {
    Span sums = summing.output();
    return dividing == null
        ? summing
        : summing.then(() -> new Plan(overResults, sums, sums, dividing));
  }

  private Plan rescued(Plan summing) {
    Span scaled = like(summing.input());
    Span sums = Span.same(summing.input(), summing.output()) ? scaled : like(summing.output());
    Plan own =
        dividing == null
            ? summing
            : summing.then(
                () -> new Plan(overResults, sums, summing.output(), arithmetic.rescuing()));
    return new Plan(overInput, summing.input(), scaled, arithmetic.scaling())
        .then(() -> new Plan(sum, scaled, sums, summing.combiner()).then(() -> own));
  }

  private Span like(Span span) {
    return new Contiguous(Arena.ofAuto().allocate(span.bytes(), Long.BYTES), sum.type(), null);
  }

  /** Sets each of the output's first elements to the input's ⊕ its own. */
  private Routine elementwise(long count) {
    Range output = new Range(Region.OUTPUT, 0, count);
    Step.Local step = new Step.Reduce(new Range(Region.INPUT, 0, count), output, output);
    Schedule schedule = Schedule.of(new Round(List.of(step), List.of()));
    return Routine.of(sum.signature(), sum.type(), sum.type().bytes(), schedule);
  }
}
