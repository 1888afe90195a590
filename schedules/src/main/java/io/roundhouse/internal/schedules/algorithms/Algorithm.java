package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;
import java.util.function.BiPredicate;

/** One way to run an operation. */
public final class Algorithm {
  /** A pure function that writes one rank's steps, wherever the ranks are. */
  interface Builder {
    void build(Draft draft, Shape shape, int rank, int size);
  }

  /** A pure function that writes one rank's steps, and minds which ranks share a host. */
  interface PlacedBuilder {
    void build(Draft draft, Shape shape, int rank, Placement placement);
  }

  private static final String TWO_LEVEL = "two-level";

  private final String name;
  private final PlacedBuilder builder;
  private final BiPredicate<Shape, Integer> supports;

  private Algorithm(String name, PlacedBuilder builder, BiPredicate<Shape, Integer> supports) {
    this.name = name;
    this.builder = builder;
    this.supports = supports;
  }

  static Algorithm of(String name, Builder builder) {
    return new Algorithm(
        name,
        (draft, shape, rank, placement) -> builder.build(draft, shape, rank, placement.size()),
        (_, _) -> true);
  }

  static Algorithm placed(String name, PlacedBuilder builder) {
    return new Algorithm(name, builder, (_, _) -> true);
  }

  static Algorithm twoLevel(PlacedBuilder builder) {
    return placed(TWO_LEVEL, builder);
  }

  /** Limits it to some shapes and rank counts. Every rank must get the same answer. */
  Algorithm onlyIf(BiPredicate<Shape, Integer> condition) {
    return new Algorithm(name, builder, condition);
  }

  /** Its name in the settings. */
  public String name() {
    return name;
  }

  boolean isTwoLevel() {
    return name.equals(TWO_LEVEL);
  }

  public boolean supports(Shape shape, int size) {
    return supports.test(shape, size);
  }

  public Schedule plan(Shape shape, int rank, Placement placement, Tuning tuning) {
    return plan(new Draft(tuning), shape, rank, placement);
  }

  Schedule plan(Draft draft, Shape shape, int rank, Placement placement) {
    builder.build(draft, shape, rank, placement);
    return draft.finish();
  }

  /** Writes one phase of a larger algorithm, in which only a team of the ranks takes part. */
  void buildAmong(List<Integer> team, Draft draft, Shape shape, int rank) {
    draft.among(
        team, rank, member -> builder.build(draft, shape, member, Placement.oneHost(team.size())));
  }
}
