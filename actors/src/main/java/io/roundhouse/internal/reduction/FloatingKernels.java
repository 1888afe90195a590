package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The loops over floating-point elements. */
final class FloatingKernels {
  private FloatingKernels() {}

  static Kernel<double[]> doubles(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] + doubleAt(arrived, origin, i);
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] * doubleAt(arrived, origin, i);
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.min(in[i], doubleAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.max(in[i], doubleAt(arrived, origin, i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<float[]> floats(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] + floatAt(arrived, origin, i);
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = in[i] * floatAt(arrived, origin, i);
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.min(in[i], floatAt(arrived, origin, i));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] = Math.max(in[i], floatAt(arrived, origin, i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<short[]> float16s(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Float.floatToFloat16(
                      Float.float16ToFloat(in[i])
                          + Float.float16ToFloat(shortAt(arrived, origin, i)));
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Float.floatToFloat16(
                      Float.float16ToFloat(in[i])
                          * Float.float16ToFloat(shortAt(arrived, origin, i)));
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Float.floatToFloat16(
                      Math.min(
                          Float.float16ToFloat(in[i]),
                          Float.float16ToFloat(shortAt(arrived, origin, i))));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Float.floatToFloat16(
                      Math.max(
                          Float.float16ToFloat(in[i]),
                          Float.float16ToFloat(shortAt(arrived, origin, i))));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<short[]> bfloat16s(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Bfloat16.round(
                      Bfloat16.toFloat(in[i]) + Bfloat16.toFloat(shortAt(arrived, origin, i)));
            }
          };
      case PRODUCT ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Bfloat16.round(
                      Bfloat16.toFloat(in[i]) * Bfloat16.toFloat(shortAt(arrived, origin, i)));
            }
          };
      case MIN ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Bfloat16.round(
                      Math.min(
                          Bfloat16.toFloat(in[i]), Bfloat16.toFloat(shortAt(arrived, origin, i))));
            }
          };
      case MAX ->
          (in, out, from, to, arrived, origin) -> {
            for (int i = from; i < to; i++) {
              out[i] =
                  Bfloat16.round(
                      Math.max(
                          Bfloat16.toFloat(in[i]), Bfloat16.toFloat(shortAt(arrived, origin, i))));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  private static double doubleAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_DOUBLE_UNALIGNED, origin + 8L * index);
  }

  private static float floatAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_FLOAT_UNALIGNED, origin + 4L * index);
  }

  private static short shortAt(MemorySegment arrived, long origin, int index) {
    return arrived.get(JAVA_SHORT_UNALIGNED, origin + 2L * index);
  }
}
