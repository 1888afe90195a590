package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import java.util.function.DoubleBinaryOperator;

/** The local steps of an average. Each is a combiner, so that a long one is done in slices. */
public final class Averages {
  private final ElementType type;
  private final int divisor;

  /** Values that are divided by two to this power cannot overflow in a sum of all ranks. */
  private final int scale;

  private final long infinityBits;
  private final double largest;

  /** The {@code divisor} is the number of ranks that give to this rank's result. */
  public Averages(ElementType type, int ranks, int divisor) {
    this.type = type;
    this.divisor = divisor;
    // One more bit than the ranks need leaves room for rounding.
    scale = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1) + 1;
    infinityBits = Elements.round(type, Double.POSITIVE_INFINITY);
    largest = Elements.value(type, infinityBits - 1);
  }

  /** Writes nothing, but sets the flag if a left operand might make a sum overflow. */
  public Combiner flaggingLarge(long[] flag) {
    Lanes lanes = Lanes.of(type.bytes());
    long limits = lanes.repeat(Elements.round(type, Math.scalb(largest, -scale)));
    return new GroupCombiner(type.bytes(), (_, _, _, _, _, _) -> {}) {
      @Override
      public void combine(
          Span left, long from, Span right, long at, Span target, long to, long length) {
        WordBlocks blocks = WordBlocks.current();
        Span block = Contiguous.of(blocks.mine);
        for (long done = 0; done < length; done += WordBlocks.BYTES) {
          int bytes = (int) Math.min(WordBlocks.BYTES, length - done);
          int words = blocks.prepare(bytes);
          Span.copy(left, from + done, block, 0, bytes);
          flag[0] |= exceeds(blocks.mine, words, lanes.signs(), limits) ? 1 : 0;
        }
      }
    };
  }

  /** Yields the left operand, made small enough for any sum. */
  public Combiner scaling() {
    return elementwise((value, _) -> Math.scalb(value, -scale));
  }

  /** Yields the average from a sum on the left. */
  public Combiner dividing() {
    return new Quotients(type, divisor);
  }

  /** Yields the average from a sum on the right, or else from the scaled sum on the left. */
  public Combiner rescuing() {
    return elementwise(
        (scaled, sum) -> {
          if (Double.isFinite(sum) || !Double.isFinite(scaled)) {
            return (Double.isFinite(sum) ? sum : scaled) / divisor;
          }
          return Math.clamp(Math.scalb(scaled / divisor, scale), -largest, largest);
        });
  }

  private static boolean exceeds(long[] block, int words, long signs, long limits) {
    long room = ~signs - limits;
    long carries = 0;
    for (int i = 0; i < words; i++) {
      carries |= (block[i] & ~signs) + room;
    }
    return (carries & signs) != 0;
  }

  private Combiner elementwise(DoubleBinaryOperator function) {
    return new GroupCombiner(
        type.bytes(),
        (left, leftOffset, right, rightOffset, result, length) -> {
          for (long at = 0; at < length; at += type.bytes()) {
            double value =
                function.applyAsDouble(
                    Elements.value(type, Elements.get(type, left, leftOffset + at)),
                    Elements.value(type, Elements.get(type, right, rightOffset + at)));
            Elements.set(type, result, at, Elements.round(type, value));
          }
        });
  }
}
