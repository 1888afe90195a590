package io.roundhouse.internal.cli.tune;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import java.util.List;

/**
 * What is measured of one operation.
 *
 * @param sizes those that tell the most come first
 */
record Course(Operation operation, List<Integer> sizes) {
  private static final int KIB = 1024;
  private static final List<Integer> PAIR_SIZES =
      List.of(
          8,
          64 * KIB,
          256 * KIB,
          4 * KIB,
          1024 * KIB,
          128 * KIB,
          512 * KIB,
          512,
          16 * KIB,
          2048 * KIB);
  private static final List<Integer> SIZES =
      List.of(8, 8 * KIB, 128 * KIB, KIB, 512 * KIB, 32 * KIB, 128, 2048 * KIB);

  static final List<Course> ALL =
      List.of(
          new Course(Operation.ALLTOALL, PAIR_SIZES),
          new Course(Operation.ALLREDUCE, SIZES),
          new Course(Operation.BROADCAST, SIZES),
          new Course(Operation.BARRIER, List.of(0)));

  Shape shape(int ranks, long bytes) {
    return EqualBlocks.shape(operation, ranks, bytes);
  }

  long bufferBytes(int bytes, int ranks) {
    return 2L * bytes * (operation == Operation.ALLTOALL ? ranks : 1);
  }

  /** About how many times a rank sends the size. */
  int transfers(int ranks) {
    return operation == Operation.ALLTOALL
        ? ranks - 1
        : Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
  }
}
