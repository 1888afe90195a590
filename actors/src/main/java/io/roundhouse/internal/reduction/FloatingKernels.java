package io.roundhouse.internal.reduction;

import static io.roundhouse.internal.reduction.FloatingViews.bounded;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.Objects;

/** The loops over floating-point elements. */
final class FloatingKernels {
  /** What is copied for one loop stays in the L1 cache. */
  private static final int LONGEST_LOOP = 1024;

  private static final int CACHE_LINE_BYTES = 64;
  private static final ThreadLocal<FloatingViews> COPIES =
      ThreadLocal.withInitial(
          () ->
              FloatingViews.of(
                  Arena.ofAuto().allocate(LONGEST_LOOP * Double.BYTES, CACHE_LINE_BYTES)));

  /** Like a {@link Kernel}, with what has arrived in {@code views} from index {@code start} on. */
  @FunctionalInterface
  private interface Loop<A> {
    void apply(A in, A out, int first, int count, FloatingViews views, int start);
  }

  private FloatingKernels() {}

  static Kernel<double[]> doubles(BuiltIn operation) {
    return throughViews(Double.BYTES, doubleLoop(operation));
  }

  private static Loop<double[]> doubleLoop(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, views, start) -> {
            DoubleBuffer values = views.doubles();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] + values.get(from + i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, views, start) -> {
            DoubleBuffer values = views.doubles();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] * values.get(from + i);
            }
          };
      case MIN ->
          (in, out, first, count, views, start) -> {
            DoubleBuffer values = views.doubles();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.min(in[first + i], values.get(from + i));
            }
          };
      case MAX ->
          (in, out, first, count, views, start) -> {
            DoubleBuffer values = views.doubles();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.max(in[first + i], values.get(from + i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<float[]> floats(BuiltIn operation) {
    return throughViews(Float.BYTES, floatLoop(operation));
  }

  private static Loop<float[]> floatLoop(BuiltIn operation) {
    return switch (operation) {
      case SUM ->
          (in, out, first, count, views, start) -> {
            FloatBuffer values = views.floats();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] + values.get(from + i);
            }
          };
      case PRODUCT ->
          (in, out, first, count, views, start) -> {
            FloatBuffer values = views.floats();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = in[first + i] * values.get(from + i);
            }
          };
      case MIN ->
          (in, out, first, count, views, start) -> {
            FloatBuffer values = views.floats();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.min(in[first + i], values.get(from + i));
            }
          };
      case MAX ->
          (in, out, first, count, views, start) -> {
            FloatBuffer values = views.floats();
            int from = bounded(start);
            int length = bounded(count);
            for (int i = 0; i < length; i++) {
              out[first + i] = Math.max(in[first + i], values.get(from + i));
            }
          };
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  static Kernel<short[]> float16s(BuiltIn operation) {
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

  /** Reads staging memory in place if there is a view of it, and otherwise copies it to one. */
  private static <A> Kernel<A> throughViews(int width, Loop<A> loop) {
    return (in, out, first, count, arrived, offset) -> {
      Objects.checkFromIndexSize(offset, (long) count * width, arrived.byteSize());
      FloatingViews kept = offset % width == 0 ? KeptViews.of(arrived) : null;
      FloatingViews views = kept != null ? kept : COPIES.get();
      int arrivedIndex = (int) (offset / width);
      for (int done = 0; done < count; done += LONGEST_LOOP) {
        int step = Math.min(LONGEST_LOOP, count - done);
        int start = 0;
        if (kept != null) {
          start = arrivedIndex + done;
        } else {
          MemorySegment.copy(
              arrived, offset + (long) done * width, views.memory(), 0, (long) step * width);
        }
        loop.apply(in, out, first + done, step, views, start);
      }
    };
  }

  private static short shortAt(MemorySegment arrived, long offset, int index) {
    return arrived.get(JAVA_SHORT_UNALIGNED, offset + 2L * index);
  }
}
