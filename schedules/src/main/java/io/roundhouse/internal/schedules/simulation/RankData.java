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

  void run(Step.Local step) {
    switch (step) {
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
        List<Piece> operand = read(reduce.operand());
        write(
            reduce.target(),
            reduce.arrivedIsLeft()
                ? reduction.apply(arrived, operand)
                : reduction.apply(operand, arrived));
      }
      case Step.Send _ -> throw new IllegalArgumentException(step + " receives nothing");
    }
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
