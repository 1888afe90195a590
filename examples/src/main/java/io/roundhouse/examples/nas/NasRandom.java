package io.roundhouse.examples.nas;

import java.math.BigInteger;

/** The sequence that defines the problems' inputs: each state is 5^13 times the last, mod 2^46. */
final class NasRandom {
  private static final long SEED = 314_159_265;
  private static final long MULTIPLIER = 1_220_703_125;
  private static final long MODULUS = 1L << 46;

  private long state;

  /** Starts after {@code skipped} numbers, so that a rank can make its own share alone. */
  NasRandom(long skipped) {
    BigInteger jump =
        BigInteger.valueOf(MULTIPLIER)
            .modPow(BigInteger.valueOf(skipped), BigInteger.valueOf(MODULUS));
    state = (SEED * jump.longValue()) & (MODULUS - 1);
  }

  /** A number between 0 and 1. */
  double next() {
    // Overflow loses only bits that the modulus drops anyway.
    state = (state * MULTIPLIER) & (MODULUS - 1);
    return (double) state / MODULUS;
  }
}
