package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The loops over integer elements. */
final class IntegerKernels {
  private static final Lanes BYTES = Lanes.of(Byte.BYTES);
  private static final Lanes SHORTS = Lanes.of(Short.BYTES);

  private IntegerKernels() {}

  static Kernel<long[]> longs(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] + longAt(arrived, offset, i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] * longAt(arrived, offset, i);
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = Math.min(in[first + i], longAt(arrived, offset, i));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = Math.max(in[first + i], longAt(arrived, offset, i));
            }
          };
      case AND ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] & longAt(arrived, offset, i);
            }
          };
      case OR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] | longAt(arrived, offset, i);
            }
          };
      case XOR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] ^ longAt(arrived, offset, i);
            }
          };
    };
  }

  static Kernel<int[]> ints(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] + intAt(arrived, offset, i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] * intAt(arrived, offset, i);
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = Math.min(in[first + i], intAt(arrived, offset, i));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = Math.max(in[first + i], intAt(arrived, offset, i));
            }
          };
      case AND ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] & intAt(arrived, offset, i);
            }
          };
      case OR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] | intAt(arrived, offset, i);
            }
          };
      case XOR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = in[first + i] ^ intAt(arrived, offset, i);
            }
          };
    };
  }

  static Kernel<short[]> shorts(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (short) (in[first + i] + shortAt(arrived, offset, i));
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (short) (in[first + i] * shortAt(arrived, offset, i));
            }
          };
      case MIN, MAX -> {
        long reversal = operation.reversal();
        yield WordBlocks.onShorts(
            (mine, theirs, words) -> {
              for (int i = 0; i < words; i++) {
                mine[i] =
                    Lanes.select(SHORTS.less(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
              }
            });
      }
      case AND ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (short) (in[first + i] & shortAt(arrived, offset, i));
            }
          };
      case OR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (short) (in[first + i] | shortAt(arrived, offset, i));
            }
          };
      case XOR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (short) (in[first + i] ^ shortAt(arrived, offset, i));
            }
          };
    };
  }

  static Kernel<byte[]> bytes(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (byte) (in[first + i] + byteAt(arrived, offset, i));
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (byte) (in[first + i] * byteAt(arrived, offset, i));
            }
          };
      case MIN, MAX -> {
        long reversal = operation.reversal();
        yield WordBlocks.onBytes(
            (mine, theirs, words) -> {
              for (int i = 0; i < words; i++) {
                mine[i] =
                    Lanes.select(BYTES.less(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
              }
            });
      }
      case AND ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (byte) (in[first + i] & byteAt(arrived, offset, i));
            }
          };
      case OR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (byte) (in[first + i] | byteAt(arrived, offset, i));
            }
          };
      case XOR ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] = (byte) (in[first + i] ^ byteAt(arrived, offset, i));
            }
          };
    };
  }

  private static long longAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_LONG_UNALIGNED, offset + 8L * index);
  }

  private static int intAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_INT_UNALIGNED, offset + 4L * index);
  }

  private static short shortAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_SHORT_UNALIGNED, offset + 2L * index);
  }

  private static byte byteAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_BYTE, offset + index);
  }
}
