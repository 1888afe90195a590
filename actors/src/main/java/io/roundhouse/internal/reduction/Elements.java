package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;

/** Single elements of any type, each held as its sign-extended bits. Segments here are native. */
public final class Elements {
  private Elements() {}

  static long get(ElementType type, MemorySegment segment, long offset) {
    return switch (type) {
      case LONG, DOUBLE -> segment.get(JAVA_LONG_UNALIGNED, offset);
      case INT, FLOAT -> segment.get(JAVA_INT_UNALIGNED, offset);
      case SHORT, FLOAT16, BFLOAT16 -> segment.get(JAVA_SHORT_UNALIGNED, offset);
      case BYTE -> segment.get(JAVA_BYTE, offset);
    };
  }

  static void set(ElementType type, MemorySegment segment, long offset, long bits) {
    switch (type) {
      case LONG, DOUBLE -> segment.set(JAVA_LONG_UNALIGNED, offset, bits);
      case INT, FLOAT -> segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
      case SHORT, FLOAT16, BFLOAT16 -> segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
      case BYTE -> segment.set(JAVA_BYTE, offset, (byte) bits);
    }
  }

  static long load(ElementType type, Object array, int index) {
    return switch (type) {
      case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[index]);
      case FLOAT -> Float.floatToRawIntBits(((float[]) array)[index]);
      case LONG -> ((long[]) array)[index];
      case INT -> ((int[]) array)[index];
      case SHORT, FLOAT16, BFLOAT16 -> ((short[]) array)[index];
      case BYTE -> ((byte[]) array)[index];
    };
  }

  public static void store(ElementType type, Object array, int index, long bits) {
    switch (type) {
      case DOUBLE -> ((double[]) array)[index] = Double.longBitsToDouble(bits);
      case FLOAT -> ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
      case LONG -> ((long[]) array)[index] = bits;
      case INT -> ((int[]) array)[index] = (int) bits;
      case SHORT, FLOAT16, BFLOAT16 -> ((short[]) array)[index] = (short) bits;
      case BYTE -> ((byte[]) array)[index] = (byte) bits;
    }
  }

  static long apply(ElementType type, BuiltIn operation, long a, long b) {
    return isInteger(type)
        ? operation.onIntegers(a, b)
        : round(type, operation.onDoubles(value(type, a), value(type, b)));
  }

  /** Whether two elements tie: zeros of either sign do, and so do NaNs. */
  static boolean tie(ElementType type, long a, long b) {
    if (isInteger(type)) {
      return a == b;
    }
    double first = value(type, a);
    double second = value(type, b);
    return first == second || (Double.isNaN(first) && Double.isNaN(second));
  }

  static boolean isInteger(ElementType type) {
    return switch (type) {
      case BYTE, SHORT, INT, LONG -> true;
      case FLOAT, DOUBLE, FLOAT16, BFLOAT16 -> false;
    };
  }

  static double value(ElementType type, long bits) {
    return switch (type) {
      case DOUBLE -> Double.longBitsToDouble(bits);
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case FLOAT16 -> Float.float16ToFloat((short) bits);
      case BFLOAT16 -> Float.intBitsToFloat((int) bits << 16);
      case BYTE, SHORT, INT, LONG -> (double) bits;
    };
  }

  /** Every NaN gives the same bits. */
  static long round(ElementType type, double exact) {
    double value = Double.isNaN(exact) ? Double.NaN : exact;
    return switch (type) {
      case DOUBLE -> Double.doubleToRawLongBits(value);
      case FLOAT -> Float.floatToRawIntBits((float) value);
      case FLOAT16 -> Float.floatToFloat16((float) value);
      case BFLOAT16 -> toBfloat16((float) value);
      case BYTE, SHORT, INT, LONG -> (long) value;
    };
  }

  /**
   * The upper half of a float, rounded to nearest, ties to even. The canonical NaN has a zero lower
   * half, so it survives.
   */
  static short toBfloat16(float value) {
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
  }
}
