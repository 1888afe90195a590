package io.roundhouse.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies between evenly spaced blocks and packed memory. A column of an array has loops of its own,
 * which see only native segments and so stay fast whatever else the program sends.
 */
final class BlockCopies {
  enum Direction {
    PACK,
    UNPACK
  }

  private BlockCopies() {}

  static void move(
      Direction direction,
      Contiguous memory,
      long offset,
      long count,
      long size,
      long step,
      MemorySegment packed,
      long at) {
    long start = memory.address() + offset;
    if (isColumn(memory, start, size, step, packed)) {
      if (direction == Direction.PACK) {
        packColumn(memory, (int) (start / size), (int) (step / size), (int) count, packed, at);
      } else {
        unpackColumn(memory, (int) (start / size), (int) (step / size), (int) count, packed, at);
      }
    } else if (direction == Direction.PACK) {
      copy(memory.segment(), offset, step, packed, at, size, count, size);
    } else {
      copy(packed, at, size, memory.segment(), offset, step, count, size);
    }
  }

  private static boolean isColumn(
      Contiguous memory, long start, long size, long step, MemorySegment packed) {
    Object array = memory.array();
    boolean oneElement =
        size == Long.BYTES
            ? array instanceof double[] || array instanceof long[]
            : size == Integer.BYTES && (array instanceof float[] || array instanceof int[]);
    return oneElement && ((start | step) & (size - 1)) == 0 && packed.isNative();
  }

  private static void packColumn(
      Contiguous memory, int first, int step, int count, MemorySegment packed, long at) {
    if (memory.array() instanceof double[] array) {
      for (int i = 0; i < count; i++) {
        packed.set(JAVA_DOUBLE_UNALIGNED, at + 8L * i, array[first + i * step]);
      }
    } else if (memory.array() instanceof float[] array) {
      for (int i = 0; i < count; i++) {
        packed.set(JAVA_FLOAT_UNALIGNED, at + 4L * i, array[first + i * step]);
      }
    } else if (memory.array() instanceof long[] array) {
      for (int i = 0; i < count; i++) {
        packed.set(JAVA_LONG_UNALIGNED, at + 8L * i, array[first + i * step]);
      }
    } else if (memory.array() instanceof int[] array) {
      for (int i = 0; i < count; i++) {
        packed.set(JAVA_INT_UNALIGNED, at + 4L * i, array[first + i * step]);
      }
    }
  }

  private static void unpackColumn(
      Contiguous memory, int first, int step, int count, MemorySegment packed, long at) {
    if (memory.array() instanceof double[] array) {
      for (int i = 0; i < count; i++) {
        array[first + i * step] = packed.get(JAVA_DOUBLE_UNALIGNED, at + 8L * i);
      }
    } else if (memory.array() instanceof float[] array) {
      for (int i = 0; i < count; i++) {
        array[first + i * step] = packed.get(JAVA_FLOAT_UNALIGNED, at + 4L * i);
      }
    } else if (memory.array() instanceof long[] array) {
      for (int i = 0; i < count; i++) {
        array[first + i * step] = packed.get(JAVA_LONG_UNALIGNED, at + 8L * i);
      }
    } else if (memory.array() instanceof int[] array) {
      for (int i = 0; i < count; i++) {
        array[first + i * step] = packed.get(JAVA_INT_UNALIGNED, at + 4L * i);
      }
    }
  }

  private static void copy(
      MemorySegment source,
      long from,
      long sourceStep,
      MemorySegment target,
      long to,
      long targetStep,
      long count,
      long size) {
    if (size == Long.BYTES) {
      for (long i = 0; i < count; i++) {
        long element = source.get(JAVA_LONG_UNALIGNED, from + i * sourceStep);
        target.set(JAVA_LONG_UNALIGNED, to + i * targetStep, element);
      }
    } else if (size == Integer.BYTES) {
      for (long i = 0; i < count; i++) {
        int element = source.get(JAVA_INT_UNALIGNED, from + i * sourceStep);
        target.set(JAVA_INT_UNALIGNED, to + i * targetStep, element);
      }
    } else if (size == Short.BYTES) {
      for (long i = 0; i < count; i++) {
        short element = source.get(JAVA_SHORT_UNALIGNED, from + i * sourceStep);
        target.set(JAVA_SHORT_UNALIGNED, to + i * targetStep, element);
      }
    } else if (size == Byte.BYTES) {
      for (long i = 0; i < count; i++) {
        byte element = source.get(JAVA_BYTE, from + i * sourceStep);
        target.set(JAVA_BYTE, to + i * targetStep, element);
      }
    } else {
      for (long i = 0; i < count; i++) {
        MemorySegment.copy(source, from + i * sourceStep, target, to + i * targetStep, size);
      }
    }
  }
}
