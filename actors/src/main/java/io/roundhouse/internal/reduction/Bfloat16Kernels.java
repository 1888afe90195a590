package io.roundhouse.internal.reduction;

/** The loops over bfloat16. Those that compare take four elements to a word. */
final class Bfloat16Kernels {
  private static final Lanes HALVES = Lanes.of(Short.BYTES);
  private static final long INFINITIES =
      HALVES.repeat(Elements.toBfloat16(Float.POSITIVE_INFINITY));
  private static final long NANS = HALVES.repeat(Elements.toBfloat16(Float.NaN));

  private Bfloat16Kernels() {}

  static Kernel<short[]> of(BuiltIn operation) {
    return switch (operation) {
      case SUM, PRODUCT -> new Bfloat16Arithmetic(operation);
      case MIN, MAX -> WordBlocks.onShorts(extreme(operation.reversal()));
      case AND, OR, XOR -> throw operation.needsIntegers();
    };
  }

  private static WordBlocks.Loop extreme(long reversal) {
    return (mine, theirs, words) -> {
      if (hasNan(mine, words) || hasNan(theirs, words)) {
        // Both sides get the canonical NaN wherever either has one.
        copyNans(theirs, mine, words);
        copyNans(mine, theirs, words);
        copyNans(theirs, mine, words);
      }
      choose(mine, theirs, words, reversal);
    };
  }

  private static void choose(long[] mine, long[] theirs, int words, long reversal) {
    for (int i = 0; i < words; i++) {
      mine[i] =
          Lanes.select(HALVES.lessAsFloats(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
    }
  }

  private static boolean hasNan(long[] block, int words) {
    long nans = 0;
    for (int i = 0; i < words; i++) {
      nans |= HALVES.nans(block[i], INFINITIES);
    }
    return (nans & HALVES.signs()) != 0;
  }

  private static void copyNans(long[] from, long[] to, int words) {
    for (int i = 0; i < words; i++) {
      to[i] = withCanonicalNans(to[i], from[i]);
    }
  }

  /** Puts the canonical NaN in {@code word} wherever {@code from} has any NaN. */
  private static long withCanonicalNans(long word, long from) {
    return Lanes.select(HALVES.spread(HALVES.nans(from, INFINITIES)), NANS, word);
  }
}
