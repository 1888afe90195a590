package io.roundhouse.internal.reduction;

/**
 * Arithmetic on fields of one width that lie side by side in a long. JDK 25 vectorises this, but
 * neither a comparison of bytes or shorts nor a cast between them and ints. It does so well only in
 * a loop of a few dozen operations, so longer work takes several passes.
 *
 * @param signs the top bit of every lane
 * @param top the position of that bit within a lane
 */
record Lanes(long signs, int top) {
  static Lanes of(int bytes) {
    int bits = Byte.SIZE * bytes;
    long signs = 0;
    for (int at = bits - 1; at < Long.SIZE; at += bits) {
      signs |= 1L << at;
    }
    return new Lanes(signs, bits - 1);
  }

  /** Has {@code value} in every lane. */
  long repeat(long value) {
    return (signs >>> top) * value;
  }

  /** All ones in the lanes where {@code a} is less than {@code b}, both being signed. */
  long less(long a, long b) {
    long restIsNoLess = (a | signs) - (b & ~signs);
    long differ = a ^ b;
    return spread((a & differ) | ~(differ | restIsNoLess));
  }

  /** The same for floating-point lanes without NaNs, except that equal lanes go either way. */
  long lessAsFloats(long a, long b) {
    long magnitudeIsNoLess = (a | signs) - (b & ~signs);
    return spread(a ^ ~((a ^ b) | magnitudeIsNoLess));
  }

  /** Fills each lane with its top bit. */
  long spread(long word) {
    long set = word & signs;
    return (set - (set >>> top)) | set;
  }

  /** Turns floating-point lanes into signed integers of the same order, and back again. */
  long ordered(long word) {
    long negative = word & signs;
    return word ^ (negative - (negative >>> top));
  }

  /** Sets the top bit of the lanes that hold a NaN. Their other bits mean nothing. */
  long nans(long word, long infinities) {
    return (word & ~signs) + (~signs - infinities);
  }

  /** Sets the top bit of the lanes that hold -0.0. Their other bits mean nothing. */
  long negativeZeros(long word) {
    return word & ~((word & ~signs) + ~signs);
  }

  static long select(long mask, long ifSet, long ifClear) {
    return ifClear ^ ((ifSet ^ ifClear) & mask);
  }
}
