package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;

/**
 * Does the work of {@link PairCombiner} on words, by taking the lesser of two pairs as integers.
 * The processor is little-endian, so a value lies below its location.
 */
final class PairKernel {
  private final Lanes elements;
  private final Lanes pairs;
  private final int bits;
  private final long values;
  private final long reversal;

  /** Reverses the values for MAX, and biases the locations, which count as unsigned in a key. */
  private final long flipped;

  private final boolean floating;
  private final long infinities;

  PairKernel(ElementType type, BuiltIn extreme) {
    elements = Lanes.of(type.bytes());
    pairs = Lanes.of(Math.min(2 * type.bytes(), Long.BYTES));
    bits = Byte.SIZE * type.bytes();
    values = pairs.repeat(-1L >>> (Long.SIZE - bits));
    reversal = extreme.reversal();
    flipped = (reversal & values) | (elements.signs() & ~values);
    floating = !Elements.isInteger(type);
    infinities = floating ? elements.repeat(Elements.round(type, Double.POSITIVE_INFINITY)) : 0;
  }

  /** Leaves the result in {@code mine}, or returns false and spoils both arrays. */
  boolean apply(long[] mine, long[] theirs, int words) {
    if (floating && !(toIntegers(mine, words) && toIntegers(theirs, words))) {
      return false;
    }
    if (bits == Long.SIZE) {
      chooseWide(mine, theirs, words);
    } else if (bits == Integer.SIZE) {
      chooseWords(mine, theirs, words);
    } else {
      choosePacked(mine, theirs, words);
    }
    if (floating) {
      toFloats(mine, words);
    }
    return true;
  }

  /** Fails on a NaN or a negative zero, which tie with numbers whose bits differ. */
  private boolean toIntegers(long[] block, int words) {
    long irregular = 0;
    for (int i = 0; i < words; i++) {
      long word = block[i];
      irregular |= elements.nans(word, infinities) | elements.negativeZeros(word);
      block[i] = elements.ordered(word);
    }
    return (irregular & elements.signs()) == 0;
  }

  private void toFloats(long[] block, int words) {
    for (int i = 0; i < words; i++) {
      block[i] = elements.ordered(block[i]);
    }
  }

  private void chooseWords(long[] mine, long[] theirs, int words) {
    for (int i = 0; i < words; i++) {
      long a = Long.rotateLeft(mine[i] ^ flipped, Integer.SIZE);
      long b = Long.rotateLeft(theirs[i] ^ flipped, Integer.SIZE);
      mine[i] = Long.rotateLeft(Math.min(a, b), Integer.SIZE) ^ flipped;
    }
  }

  private void choosePacked(long[] mine, long[] theirs, int words) {
    for (int i = 0; i < words; i++) {
      long a = mine[i];
      long b = theirs[i];
      mine[i] = Lanes.select(pairs.less(swap(a ^ flipped), swap(b ^ flipped)), a, b);
    }
  }

  private long swap(long word) {
    return ((word & values) << bits) | ((word >>> bits) & values);
  }

  /** Has no branch that depends on the data, for which side wins is often a toss-up. */
  private void chooseWide(long[] mine, long[] theirs, int words) {
    for (int i = 0; i < words; i += 2) {
      long a = mine[i] ^ reversal;
      long b = theirs[i] ^ reversal;
      long least = Math.min(a, b);
      long myLocation = Lanes.select(nonZero(a ^ least), theirs[i + 1], mine[i + 1]);
      long theirLocation = Lanes.select(nonZero(b ^ least), mine[i + 1], theirs[i + 1]);
      mine[i] = least ^ reversal;
      mine[i + 1] = Math.min(myLocation, theirLocation);
    }
  }

  private static long nonZero(long word) {
    return (word | -word) >> (Long.SIZE - 1);
  }
}
