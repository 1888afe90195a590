package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import io.roundhouse.internal.transport.CompiledAlone;
import java.lang.foreign.MemorySegment;

/** A thread's blocks for converting between floats and a 16-bit type. They stay in the L1 cache. */
abstract sealed class Halves {
  /** Those of the 16-bit elements. */
  static final int BYTES = 4096;

  private static final int COUNT = BYTES / Short.BYTES;

  /** Loops run over a multiple of this, for C2 does not unroll one that it has seen run briefly. */
  private static final int FEWEST = 128;

  private static final ThreadLocal<Halves> BFLOAT16 =
      ThreadLocal.withInitial(() -> new Bfloat16(new long[COUNT / 2], new int[COUNT / 2]));
  private static final ThreadLocal<Halves> FLOAT16 =
      ThreadLocal.withInitial(() -> new Float16(new float[COUNT], new short[COUNT]));

  final MemorySegment floats;
  final MemorySegment halves;

  private Halves(MemorySegment floats, MemorySegment halves) {
    this.floats = floats;
    this.halves = halves;
  }

  static Halves current(ElementType type) {
    return (type == ElementType.BFLOAT16 ? BFLOAT16 : FLOAT16).get();
  }

  /** Rounds at least so many floats to nearest, with ties to even. */
  abstract void narrow(int count);

  abstract void widen(int count);

  private static int padded(int count) {
    return (count + FEWEST - 1) & -FEWEST;
  }

  private static final class Float16 extends Halves {
    private final float[] wide;
    private final short[] narrow;

    Float16(float[] wide, short[] narrow) {
      super(MemorySegment.ofArray(wide), MemorySegment.ofArray(narrow));
      this.wide = wide;
      this.narrow = narrow;
    }

    @Override
    void narrow(int count) {
      for (int i = 0, end = padded(count); i < end; i++) {
        narrow[i] = Float.floatToFloat16(wide[i]);
      }
    }

    @Override
    void widen(int count) {
      for (int i = 0, end = padded(count); i < end; i++) {
        wide[i] = Float.float16ToFloat(narrow[i]);
      }
    }
  }

  /** It takes two elements at a time, since JDK 25 vectorises no cast between shorts and ints. */
  private static final class Bfloat16 extends Halves {
    private static final long ONES = 1L << Integer.SIZE | 1;
    private static final long MAGNITUDES = 0x7fff_ffffL * ONES;
    private static final long FRACTIONS = 0x7f_ffffL * ONES;

    private final long[] wide;
    private final int[] narrow;

    Bfloat16(long[] wide, int[] narrow) {
      super(MemorySegment.ofArray(wide), MemorySegment.ofArray(narrow));
      this.wide = wide;
      this.narrow = narrow;
    }

    @Override
    void narrow(int count) {
      int pairs = padded(count) / 2;
      if (hasNan(pairs)) {
        makeNansCanonical(pairs);
      }
      round(pairs);
    }

    @Override
    @CompiledAlone
    void widen(int count) {
      for (int i = 0, end = padded(count) / 2; i < end; i++) {
        long pair = narrow[i];
        wide[i] = (pair << 16 & 0xffff_0000L) | (pair << 32 & 0xffffL << 48);
      }
    }

    @CompiledAlone
    private void round(int pairs) {
      for (int i = 0; i < pairs; i++) {
        long rounded = wide[i] + 0x7fff * ONES + (wide[i] >>> 16 & ONES);
        narrow[i] = (int) ((rounded >>> 16 & 0xffff) | (rounded >>> 48) << 16);
      }
    }

    @CompiledAlone
    private boolean hasNan(int pairs) {
      long carries = 0;
      for (int i = 0; i < pairs; i++) {
        carries |= (wide[i] & MAGNITUDES) + FRACTIONS;
      }
      return (carries & ~MAGNITUDES) != 0;
    }

    /** Any other NaN could be rounded to a number. */
    private void makeNansCanonical(int pairs) {
      for (int i = 0; i < pairs; i++) {
        wide[i] = canonical(wide[i] >>> Integer.SIZE) << Integer.SIZE | canonical(wide[i]);
      }
    }

    private static long canonical(long bits) {
      return Integer.toUnsignedLong(Float.floatToIntBits(Float.intBitsToFloat((int) bits)));
    }
  }
}
