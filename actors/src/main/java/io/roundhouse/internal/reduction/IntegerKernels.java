package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The loops over integer elements. */
final class IntegerKernels {
  private IntegerKernels() {}

  static Kernel<long[]> longs(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] + longAt(arrived, origin, i);
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] * longAt(arrived, origin, i);
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.min(in[i], longAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.max(in[i], longAt(arrived, origin, i));
            }
          };
      case AND ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] & longAt(arrived, origin, i);
            }
          };
      case OR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] | longAt(arrived, origin, i);
            }
          };
      case XOR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] ^ longAt(arrived, origin, i);
            }
          };
    };
  }

  static Kernel<int[]> ints(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] + intAt(arrived, origin, i);
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] * intAt(arrived, origin, i);
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.min(in[i], intAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.max(in[i], intAt(arrived, origin, i));
            }
          };
      case AND ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] & intAt(arrived, origin, i);
            }
          };
      case OR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] | intAt(arrived, origin, i);
            }
          };
      case XOR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] ^ intAt(arrived, origin, i);
            }
          };
    };
  }

  static Kernel<short[]> shorts(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) (in[i] + shortAt(arrived, origin, i));
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) (in[i] * shortAt(arrived, origin, i));
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) Math.min(in[i], shortAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) Math.max(in[i], shortAt(arrived, origin, i));
            }
          };
      case AND ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) (in[i] & shortAt(arrived, origin, i));
            }
          };
      case OR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) (in[i] | shortAt(arrived, origin, i));
            }
          };
      case XOR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (short) (in[i] ^ shortAt(arrived, origin, i));
            }
          };
    };
  }

  static Kernel<byte[]> bytes(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) (in[i] + byteAt(arrived, origin, i));
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) (in[i] * byteAt(arrived, origin, i));
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) Math.min(in[i], byteAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) Math.max(in[i], byteAt(arrived, origin, i));
            }
          };
      case AND ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) (in[i] & byteAt(arrived, origin, i));
            }
          };
      case OR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) (in[i] | byteAt(arrived, origin, i));
            }
          };
      case XOR ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = (byte) (in[i] ^ byteAt(arrived, origin, i));
            }
          };
    };
  }

  private static long longAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_LONG_UNALIGNED, origin + 8L * index);
  }

  private static int intAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_INT_UNALIGNED, origin + 4L * index);
  }

  private static short shortAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_SHORT_UNALIGNED, origin + 2L * index);
  }

  private static byte byteAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_BYTE, origin + index);
  }
}
