package io.roundhouse.internal.operation;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A routine that is bound to buffers, and to a combiner if it reduces. */
public record Plan(Routine routine, Span input, Span output, @Nullable Combiner combiner) {
  /** The next plan is made once this one has run. */
  public Plan then(Supplier<Plan> next) {
    return followedBy((_, answer) -> answer.proceed(next.get()));
  }

  public Plan followedBy(Sequel sequel) {
    return new Plan(routine.followedBy(sequel), input, output, combiner);
  }
}
