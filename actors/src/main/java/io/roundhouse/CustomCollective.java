package io.roundhouse;

import io.roundhouse.internal.call.Binding;
import io.roundhouse.internal.call.Buffers;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.model.Predictor;
import io.roundhouse.internal.schedules.simulation.InvalidScheduleException;
import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.ScheduleRules;
import io.roundhouse.internal.schedules.simulation.Simulator;
import io.roundhouse.internal.wire.Signature;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A collective that you write yourself, as a schedule of sends, receives and reductions. {@link
 * CollectiveOperations#custom} runs or plans it like any other. Keep it in a constant, since its
 * schedules are cached.
 */
@Incubating
public final class CustomCollective {
  private record Key(
      CustomCollective collective, long input, long output, boolean inPlace, boolean reduces) {}

  private final String name;
  private final int code;
  private final Consumer<ScheduleBuilder> definition;

  private CustomCollective(String name, Consumer<ScheduleBuilder> definition) {
    this.name = name;
    code = CallText.codeOf(name);
    this.definition = definition;
  }

  /**
   * Defines a collective.
   *
   * @param name must be the same on all ranks, or the call fails
   * @param definition writes one rank's steps; it must depend on nothing but its argument
   */
  public static CustomCollective of(String name, Consumer<ScheduleBuilder> definition) {
    return new CustomCollective(
        Objects.requireNonNull(name, "name must not be null"),
        Objects.requireNonNull(definition, "definition must not be null"));
  }

  /**
   * Simulates all ranks, with no network, and proves that every send meets a receive of its count,
   * that nothing deadlocks, and that no step breaks a rule. Call it in a test.
   *
   * @param ranks from 1 to 16,384
   * @throws IllegalArgumentException with the first rank and step at fault
   */
  public void verify(int ranks, long sendCount, long receiveCount) {
    if (ranks < 1 || ranks > Predictor.MOST_RANKS) {
      throw new IllegalArgumentException(
          "The number of ranks must be from 1 to " + Predictor.MOST_RANKS + ", not " + ranks);
    }
    if (sendCount < 0 || receiveCount < 0) {
      throw new IllegalArgumentException(
          "Counts must be 0 or more, not " + sendCount + " and " + receiveCount);
    }
    Key key = new Key(this, sendCount, receiveCount, false, true);
    List<Schedule> schedules =
        IntStream.range(0, ranks).mapToObj(rank -> build(key, rank, ranks)).toList();
    try {
      Simulator.runUnchecked(
          schedules,
          Collections.nCopies(ranks, sendCount),
          Collections.nCopies(ranks, receiveCount),
          new NetworkModel(0, 0, 1));
    } catch (InvalidScheduleException e) {
      throw invalid(e);
    }
  }

  Plan plan(Members members, Span send, Span receive, @Nullable Arithmetic op) {
    if (Arithmetic.AVERAGE.equals(op)) {
      throw new IllegalArgumentException(
          "A custom collective cannot use AVERAGE, because it does not say how many ranks contribute: use SUM, and divide");
    }
    Binding data = Binding.of(send, receive, op);
    boolean inPlace = Buffers.isInPlace(send, receive);
    Key key =
        new Key(this, data.units(send.count()), data.units(receive.count()), inPlace, op != null);
    Signature signature = data.signature(CallText.Other.CUSTOM.code(), code, 0);
    return data.plan(members, key, () -> build(key, members.rank(), members.size()), signature);
  }

  private Schedule build(Key key, int rank, int size) {
    ScheduleBuilder builder =
        new ScheduleBuilder(rank, size, key.input(), key.output(), key.inPlace(), key.reduces());
    definition.accept(builder);
    Schedule schedule = builder.finish();
    try {
      ScheduleRules.check(schedule, rank, size, key.input(), key.output());
    } catch (InvalidScheduleException e) {
      throw invalid(e);
    }
    return schedule;
  }

  private IllegalArgumentException invalid(InvalidScheduleException cause) {
    return new IllegalArgumentException(
        "The schedule of " + name + " is invalid: " + cause.getMessage(), cause);
  }

  @Override
  public String toString() {
    return name;
  }
}
