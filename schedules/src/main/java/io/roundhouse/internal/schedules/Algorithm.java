package io.roundhouse.internal.schedules;

import java.util.function.Predicate;

/**
 * One way to run an operation.
 *
 * @param name its name in the settings
 * @param supports whether it can run a shape; every rank must get the same answer
 */
record Algorithm(String name, Builder builder, Predicate<Shape> supports) {
  /** An algorithm that can run every shape of its operation. */
  Algorithm(String name, Builder builder) {
    this(name, builder, _ -> true);
  }

  /** A pure function that writes one rank's steps. */
  interface Builder {
    void build(Draft draft, Shape shape, int rank, int size);
  }
}
