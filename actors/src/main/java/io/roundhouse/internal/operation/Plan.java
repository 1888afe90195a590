package io.roundhouse.internal.operation;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import org.jspecify.annotations.Nullable;

/** A routine that is bound to buffers, and to a combiner if it reduces. */
public record Plan(Routine routine, Span input, Span output, @Nullable Combiner combiner) {
  public Plan followedBy(Sequel sequel) {
    return new Plan(routine.followedBy(sequel), input, output, combiner);
  }
}
