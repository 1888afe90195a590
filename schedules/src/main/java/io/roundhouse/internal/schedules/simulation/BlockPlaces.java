package io.roundhouse.internal.schedules.simulation;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;

/** Where a call's blocks lie: as its counts say, or without counts, {@code each} units apart. */
record BlockPlaces(Counts counts, long each) {
  static BlockPlaces sent(Shape shape) {
    return new BlockPlaces(shape.sends(), shape.count());
  }

  static BlockPlaces received(Shape shape) {
    return new BlockPlaces(shape.receives(), shape.count());
  }

  long offset(int block) {
    return counts.size() > 0 ? counts.offset(block) : block * each;
  }

  long count(int block) {
    return offset(block + 1) - offset(block);
  }

  Range output(int block) {
    return new Range(OUTPUT, offset(block), count(block));
  }
}
