package io.roundhouse.internal.reduction;

/** Conversions of bfloat16, which is the upper half of a float. */
final class Bfloat16 {
  private Bfloat16() {}

  static float toFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }

  /** Rounds to nearest, ties to even. The canonical NaN has a zero lower half, so it survives. */
  static short round(float value) {
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
  }
}
