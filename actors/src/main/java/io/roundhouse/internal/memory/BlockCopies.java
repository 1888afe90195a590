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
    } else if (size > Long.BYTES && memory.array() != null && packed.isNative()) {
      if (direction == Direction.PACK) {
        packRows(memory.segment(), offset, step, count, size, packed, at);
      } else {
        unpackRows(memory.segment(), offset, step, count, size, packed, at);
      }
    } else if (direction == Direction.PACK) {
      copy(memory.segment(), offset, step, packed, at, size, count, size);
    } else {
      copy(packed, at, size, memory.segment(), offset, step, count, size);
    }
  }

  /**
   * Copies evenly spaced blocks between two arrays. Returns false, and does nothing, if it cannot.
   */
  static boolean copyBetweenArrays(
      Contiguous source,
      long from,
      long sourceStep,
      Contiguous target,
      long to,
      long targetStep,
      long count,
      long size) {
    Object in = source.array();
    Object out = target.array();
    long start = source.address() + from;
    long targetStart = target.address() + to;
    int shift = in instanceof double[] || in instanceof long[] ? 3 : 2;
    if (in == null
        || out == null
        || in.getClass() != out.getClass()
        || (shift == 2 && !(in instanceof float[] || in instanceof int[]))
        || ((start | targetStart | sourceStep | targetStep | size) & ((1 << shift) - 1)) != 0) {
      return false;
    }
    copyElements(
        in,
        (int) (start >> shift),
        (int) (sourceStep >> shift),
        out,
        (int) (targetStart >> shift),
        (int) (targetStep >> shift),
        (int) count,
        (int) (size >> shift));
    return true;
  }

  private static void copyElements(
      Object in,
      int from,
      int sourceStep,
      Object out,
      int to,
      int targetStep,
      int count,
      int length) {
    if (length == 1 && in instanceof double[] source && out instanceof double[] target) {
      for (int i = 0; i < count; i++) {
        target[to + i * targetStep] = source[from + i * sourceStep];
      }
    } else if (length == 1 && in instanceof float[] source && out instanceof float[] target) {
      for (int i = 0; i < count; i++) {
        target[to + i * targetStep] = source[from + i * sourceStep];
      }
    } else {
      for (int i = 0; i < count; i++) {
        System.arraycopy(in, from + i * sourceStep, out, to + i * targetStep, length);
      }
    }
  }

  /**
   * The slices show the JIT which classes of segment this loop sees. The JDK's copy sees them all.
   */
  private static void packRows(
      MemorySegment array,
      long offset,
      long step,
      long count,
      long size,
      MemorySegment packed,
      long at) {
    MemorySegment source = array.asSlice(offset);
    MemorySegment target = packed.asSlice(at);
    for (long i = 0; i < count; i++) {
      MemorySegment.copy(source, i * step, target, i * size, size);
    }
  }

  private static void unpackRows(
      MemorySegment array,
      long offset,
      long step,
      long count,
      long size,
      MemorySegment packed,
      long at) {
    MemorySegment source = packed.asSlice(at);
    MemorySegment target = array.asSlice(offset);
    for (long i = 0; i < count; i++) {
      MemorySegment.copy(source, i * size, target, i * step, size);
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
