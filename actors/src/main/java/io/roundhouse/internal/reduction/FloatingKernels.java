package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** The loops over floating-point elements. */
final class FloatingKernels {
  private FloatingKernels() {}

  static Kernel<double[]> doubles(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            DoubleBuffer values = FloatingViews.doubles(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] + values.get(start + i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            DoubleBuffer values = FloatingViews.doubles(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] * values.get(start + i);
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            DoubleBuffer values = FloatingViews.doubles(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.min(in[first + i], values.get(start + i));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            DoubleBuffer values = FloatingViews.doubles(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.max(in[first + i], values.get(start + i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<float[]> floats(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            FloatBuffer values = FloatingViews.floats(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] + values.get(start + i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            FloatBuffer values = FloatingViews.floats(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] * values.get(start + i);
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            FloatBuffer values = FloatingViews.floats(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.min(in[first + i], values.get(start + i));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            FloatBuffer values = FloatingViews.floats(arrived, offset, count);
            int start = values.position();
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.max(in[first + i], values.get(start + i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<short[]> float16s(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Float.floatToFloat16(
                      Float.float16ToFloat(in[first + i])
                          + Float.float16ToFloat(shortAt(arrived, offset, i)));
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Float.floatToFloat16(
                      Float.float16ToFloat(in[first + i])
                          * Float.float16ToFloat(shortAt(arrived, offset, i)));
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Float.floatToFloat16(
                      Math.min(
                          Float.float16ToFloat(in[first + i]),
                          Float.float16ToFloat(shortAt(arrived, offset, i))));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Float.floatToFloat16(
                      Math.max(
                          Float.float16ToFloat(in[first + i]),
                          Float.float16ToFloat(shortAt(arrived, offset, i))));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<short[]> bfloat16s(Operation operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Bfloat16.round(
                      Bfloat16.toFloat(in[first + i])
                          + Bfloat16.toFloat(shortAt(arrived, offset, i)));
            }
          };
      case PRODUCT ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Bfloat16.round(
                      Bfloat16.toFloat(in[first + i])
                          * Bfloat16.toFloat(shortAt(arrived, offset, i)));
            }
          };
      case MIN ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Bfloat16.round(
                      Math.min(
                          Bfloat16.toFloat(in[first + i]),
                          Bfloat16.toFloat(shortAt(arrived, offset, i))));
            }
          };
      case MAX ->
          (in, out, first, count, arrived, offset) -> {
            for (int i = 0; i < count; i++) {
              out[first + i] =
                  Bfloat16.round(
                      Math.max(
                          Bfloat16.toFloat(in[first + i]),
                          Bfloat16.toFloat(shortAt(arrived, offset, i))));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  /** Changes no count, but C2 vectorises a loop over a buffer only if it sees that it is short. */
  private static int bounded(int count) {
    return Math.min(count, Kernel.LONGEST_RUN);
  }

  private static short shortAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_SHORT_UNALIGNED, offset + 2L * index);
  }
}
