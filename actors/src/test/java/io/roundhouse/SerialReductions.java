package io.roundhouse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** The built-in reductions, one element at a time, for comparison with the real ones. */
final class SerialReductions {
  private static final double[] SPECIAL = {
    0.0, -0.0, 1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  private SerialReductions() {}

  static boolean isFloating(ElementType type) {
    return type.name().contains("FLOAT") || type == ElementType.DOUBLE;
  }

  static byte[] randomElements(ElementType type, int count, Random random) {
    byte[] bytes = new byte[count * type.bytes()];
    random.nextBytes(bytes);
    if (isFloating(type)) {
      ByteBuffer out = wrap(bytes);
      for (int i = 0; i < count; i++) {
        putReal(
            type,
            out,
            random.nextInt(8) == 0
                ? SPECIAL[random.nextInt(SPECIAL.length)]
                : random.nextGaussian() * 100);
      }
    }
    return bytes;
  }

  static byte[] combine(Reduction reduction, ElementType type, byte[] left, byte[] right) {
    ByteBuffer a = wrap(left);
    ByteBuffer b = wrap(right);
    byte[] result = new byte[left.length];
    ByteBuffer out = wrap(result);
    while (a.hasRemaining()) {
      if (isFloating(type)) {
        putReal(type, out, onReals(reduction, getReal(type, a), getReal(type, b)));
      } else {
        putInteger(type, out, onIntegers(reduction, getInteger(type, a), getInteger(type, b)));
      }
    }
    return result;
  }

  /**
   * Over pairs of value and location. A NaN beats every number, and a tie takes the lower location.
   */
  static byte[] locate(Reduction reduction, ElementType type, byte[] left, byte[] right) {
    Reduction extreme = reduction == Reduction.MIN_LOCATION ? Reduction.MIN : Reduction.MAX;
    byte[] result = combine(extreme, type, left, right);
    byte[] lower = combine(Reduction.MIN, type, left, right);
    int width = type.bytes();
    for (int at = 0; at < result.length; at += 2 * width) {
      byte[] source =
          tie(type, left, right, at) ? lower : tie(type, left, result, at) ? left : right;
      System.arraycopy(source, at + width, result, at + width, width);
    }
    return result;
  }

  private static boolean tie(ElementType type, byte[] left, byte[] right, int at) {
    ByteBuffer a = wrap(left).position(at);
    ByteBuffer b = wrap(right).position(at);
    // Adding zero makes a negative zero positive.
    return isFloating(type)
        ? Double.compare(getReal(type, a) + 0.0, getReal(type, b) + 0.0) == 0
        : getInteger(type, a) == getInteger(type, b);
  }

  /** Java leaves the bits of a NaN open, so results are compared with all NaNs made alike. */
  static byte[] canonical(ElementType type, byte[] bytes) {
    if (!isFloating(type)) {
      return bytes;
    }
    ByteBuffer in = wrap(bytes);
    byte[] result = new byte[bytes.length];
    ByteBuffer out = wrap(result);
    while (in.hasRemaining()) {
      double value = getReal(type, in);
      putReal(type, out, Double.isNaN(value) ? Double.NaN : value);
    }
    return result;
  }

  static byte[] encode(ElementType type, double... values) {
    byte[] result = new byte[values.length * type.bytes()];
    ByteBuffer out = wrap(result);
    for (double value : values) {
      if (isFloating(type)) {
        putReal(type, out, value);
      } else {
        putInteger(type, out, (long) value);
      }
    }
    return result;
  }

  private static double onReals(Reduction reduction, double a, double b) {
    return switch (reduction.toString()) {
      case "SUM" -> a + b;
      case "PRODUCT" -> a * b;
      case "MIN" -> Math.min(a, b);
      default -> Math.max(a, b);
    };
  }

  private static long onIntegers(Reduction reduction, long a, long b) {
    return switch (reduction.toString()) {
      case "SUM" -> a + b;
      case "PRODUCT" -> a * b;
      case "MIN" -> Math.min(a, b);
      case "MAX" -> Math.max(a, b);
      case "AND" -> a & b;
      case "OR" -> a | b;
      default -> a ^ b;
    };
  }

  private static double getReal(ElementType type, ByteBuffer in) {
    return switch (type) {
      case DOUBLE -> in.getDouble();
      case FLOAT -> in.getFloat();
      case FLOAT16 -> Float.float16ToFloat(in.getShort());
      default -> Float.intBitsToFloat(in.getShort() << 16);
    };
  }

  private static void putReal(ElementType type, ByteBuffer out, double value) {
    switch (type) {
      case DOUBLE -> out.putDouble(value);
      case FLOAT -> out.putFloat((float) value);
      case FLOAT16 -> out.putShort(Float.floatToFloat16((float) value));
      default -> {
        double spacing = Math.scalb(1.0, Math.max(Math.getExponent(value), -126) - 7);
        double rounded = Double.isFinite(value) ? Math.rint(value / spacing) * spacing : value;
        out.putShort((short) (Float.floatToIntBits((float) rounded) >> 16));
      }
    }
  }

  private static long getInteger(ElementType type, ByteBuffer in) {
    return switch (type) {
      case BYTE -> in.get();
      case SHORT -> in.getShort();
      case INT -> in.getInt();
      default -> in.getLong();
    };
  }

  private static void putInteger(ElementType type, ByteBuffer out, long value) {
    switch (type) {
      case BYTE -> out.put((byte) value);
      case SHORT -> out.putShort((short) value);
      case INT -> out.putInt((int) value);
      default -> out.putLong(value);
    }
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
