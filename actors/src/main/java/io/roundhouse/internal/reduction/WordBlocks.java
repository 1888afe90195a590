package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** A thread's copies of two operands as longs, to be taken as {@link Lanes}. They stay in L1. */
final class WordBlocks {
  static final int BYTES = 4096;

  /** Loops run over a multiple of this, for C2 does not unroll one that it has seen run briefly. */
  private static final int FEWEST_WORDS = 32;

  private static final ThreadLocal<WordBlocks> CURRENT = ThreadLocal.withInitial(WordBlocks::new);

  /** A loop that leaves its result in {@code mine}. */
  @FunctionalInterface
  interface Loop {
    void apply(long[] mine, long[] theirs, int words);
  }

  final long[] mine = new long[BYTES / Long.BYTES];
  final long[] theirs = new long[BYTES / Long.BYTES];
  final MemorySegment myBytes = MemorySegment.ofArray(mine);
  final MemorySegment theirBytes = MemorySegment.ofArray(theirs);

  private WordBlocks() {}

  static WordBlocks current() {
    return CURRENT.get();
  }

  static Kernel<byte[]> onBytes(Loop loop) {
    return (in, out, first, count, arrived, offset) ->
        current().run(loop, JAVA_BYTE, in, out, first, count, arrived, offset);
  }

  static Kernel<short[]> onShorts(Loop loop) {
    return (in, out, first, count, arrived, offset) ->
        current().run(loop, JAVA_SHORT_UNALIGNED, in, out, first, count, arrived, offset);
  }

  /** Zeroes what will follow {@code bytes} of data, and returns how many words to loop over. */
  int prepare(int bytes) {
    int words = Math.ceilDiv(bytes, FEWEST_WORDS * Long.BYTES) * FEWEST_WORDS;
    Arrays.fill(mine, bytes / Long.BYTES, words, 0);
    Arrays.fill(theirs, bytes / Long.BYTES, words, 0);
    return words;
  }

  private void run(
      Loop loop,
      ValueLayout element,
      Object in,
      Object out,
      int first,
      int count,
      MemorySegment arrived,
      long offset) {
    int width = (int) element.byteSize();
    int longest = BYTES / width;
    for (int done = 0; done < count; done += longest) {
      int step = Math.min(longest, count - done);
      int bytes = step * width;
      int words = prepare(bytes);
      MemorySegment.copy(in, first + done, myBytes, element, 0, step);
      MemorySegment.copy(arrived, offset + (long) done * width, theirBytes, 0, bytes);
      loop.apply(mine, theirs, words);
      MemorySegment.copy(myBytes, element, 0, out, first + done, step);
    }
  }
}
