package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Step;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** One rank's regions, and what each step does to them. */
final class RankData {
  private final Map<Region, Contents> regions = new EnumMap<>(Region.class);
  private final BinaryOperator<List<Piece>> reduction;

  RankData(int rank, List<Range> data, BinaryOperator<List<Piece>> reduction) {
    this.reduction = reduction;
    for (Range range : data) {
      if (range.count() > 0) {
        write(range, List.of(new Piece(0, range.count(), new Term.Data(rank), 0)));
      }
    }
  }

  List<Piece> read(Range range) {
    return memory(range).read(range);
  }

  /** {@code slots} has what the team has pinned in this round. */
  void run(Step.Local step, Slots slots) {
    switch (step) {
      case Step.Take take ->
          write(take.target(), slots.read(take.place(), take.at(), take.target()));
      case Step.TakeReduce take ->
          combine(
              slots.read(take.place(), take.at(), take.target()),
              take.operand(),
              take.target(),
              take.arrivedIsLeft());
      case Step.Copy copy -> write(copy.target(), read(copy.source()));
      case Step.Reduce reduce ->
          write(reduce.target(), reduction.apply(read(reduce.left()), read(reduce.right())));
    }
  }

  void receive(Step.Transfer step, List<Piece> arrived) {
    switch (step) {
      case Step.Receive receive -> accept(receive.target(), arrived);
      case Step.ReceiveReduce reduce -> {
        requireCount(reduce.target(), arrived);
        combine(arrived, reduce.operand(), reduce.target(), reduce.arrivedIsLeft());
      }
      case Step.Send _ -> throw new IllegalArgumentException(step + " receives nothing");
    }
  }

  private void combine(List<Piece> arrived, Range operand, Range target, boolean arrivedIsLeft) {
    List<Piece> own = read(operand);
    write(target, arrivedIsLeft ? reduction.apply(arrived, own) : reduction.apply(own, arrived));
  }

  private void accept(Range target, List<Piece> arrived) {
    requireCount(target, arrived);
    write(target, arrived);
  }

  private static void requireCount(Range target, List<Piece> arrived) {
    long sent = arrived.isEmpty() ? 0 : arrived.getLast().end();
    if (sent != target.count()) {
      throw new InvalidScheduleException(
          "a receive of %d units meets a send of %d".formatted(target.count(), sent));
    }
  }

  private void write(Range target, List<Piece> contents) {
    memory(target).write(target.offset(), contents);
  }

  private Contents memory(Range range) {
    return regions.computeIfAbsent(range.region(), _ -> new Contents());
  }
}
