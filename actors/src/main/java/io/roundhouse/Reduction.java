package io.roundhouse;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.call.Binding;
import io.roundhouse.internal.call.Buffers;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.BuiltIn;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * How a collective combines the ranks' elements. A reduction is immutable and safe to share.
 *
 * <p>Integer arithmetic is signed and wraps around, as in Java. Floating-point results, {@code
 * FLOAT16} and {@code BFLOAT16} included, are rounded to nearest even after each step.
 *
 * <p>A user-defined reduction must be associative and pure: it may run on any thread, on several at
 * once, and on any part of the data. Its operands stay in rank order unless it is declared {@link
 * #commutative()}. Every rank must define it alike, under the same name. For an allreduce to give
 * every rank the same bits, an {@link Operator} must also yield the same NaN each time, which
 * Java's arithmetic does not promise.
 *
 * {@snippet :
 * Reduction norm = Reduction.ofDoubles("norm", Math::hypot).commutative();
 * }
 */
public final class Reduction {
  /** The sum, for every type. */
  public static final Reduction SUM = new Reduction(Arithmetic.of(BuiltIn.SUM));

  /** The product, for every type. */
  public static final Reduction PRODUCT = new Reduction(Arithmetic.of(BuiltIn.PRODUCT));

  /** The least value, for every type. As in {@link Math#min(double, double)}, NaN wins. */
  public static final Reduction MIN = new Reduction(Arithmetic.of(BuiltIn.MIN));

  /** The greatest value, for every type. As in {@link Math#max(double, double)}, NaN wins. */
  public static final Reduction MAX = new Reduction(Arithmetic.of(BuiltIn.MAX));

  /** Bitwise and, for integer types. */
  public static final Reduction AND = new Reduction(Arithmetic.of(BuiltIn.AND));

  /** Bitwise or, for integer types. */
  public static final Reduction OR = new Reduction(Arithmetic.of(BuiltIn.OR));

  /** Bitwise exclusive or, for integer types. */
  public static final Reduction XOR = new Reduction(Arithmetic.of(BuiltIn.XOR));

  /**
   * The least value and where it is, for every type. The buffer holds pairs: a value, then its
   * location (a rank, say, or an index) in the same type. A tie takes the lower location. NaN wins,
   * and zeros of either sign tie.
   */
  public static final Reduction MIN_LOCATION = new Reduction(Arithmetic.locating(BuiltIn.MIN));

  /** The greatest value and where it is, over pairs as for {@link #MIN_LOCATION}. */
  public static final Reduction MAX_LOCATION = new Reduction(Arithmetic.locating(BuiltIn.MAX));

  /**
   * The sum divided by the number of ranks that contributed to it, for floating-point types. The
   * average of finite values is finite, even where their sum is not.
   */
  public static final Reduction AVERAGE = new Reduction(Arithmetic.AVERAGE);

  private static final int LARGEST_GROUP_BYTES = 4096;

  /** The arithmetic of a user-defined reduction. */
  @FunctionalInterface
  public interface Operator {
    /**
     * Combines each group of {@code left} with the group at the same place in {@code right}. The
     * segments have one size, which is one or more whole groups. They are aligned for their
     * elements, and valid only during the call.
     *
     * @param left the operands from the lower ranks, read-only
     * @param right the operands from the higher ranks, read-only
     * @param result to be filled completely; it overlaps neither operand
     */
    void combine(MemorySegment left, MemorySegment right, MemorySegment result);
  }

  final Arithmetic arithmetic;

  /** The same, with operands that may be swapped. */
  private final Arithmetic swapping;

  private Reduction(Arithmetic builtIn) {
    this(builtIn, builtIn);
  }

  private Reduction(Arithmetic arithmetic, Arithmetic swapping) {
    this.arithmetic = arithmetic;
    this.swapping = swapping;
  }

  /**
   * {@return a reduction over groups of elements, such as complex numbers or small matrices} The
   * buffers that it is used with must hold whole groups.
   *
   * @param name identifies the reduction among the ranks, and in error messages
   * @param groupSize the number of elements in a group, which may take up to 4 KiB
   * @throws IllegalArgumentException if the name is blank, or the group is empty or too large
   */
  public static Reduction of(String name, ElementType type, int groupSize, Operator operator) {
    Objects.requireNonNull(operator, "operator must not be null");
    Objects.requireNonNull(type, "type must not be null");
    if (Objects.requireNonNull(name, "name must not be null").isBlank()) {
      throw new IllegalArgumentException("A reduction needs a name, by which ranks compare it");
    }
    int largest = LARGEST_GROUP_BYTES / type.bytes();
    if (groupSize < 1 || groupSize > largest) {
      throw new IllegalArgumentException(
          "The reduction \"%s\" has groups of %s %s elements; a group has from 1 to %s (4 KiB)"
              .formatted(name, groupSize, type, largest));
    }
    return new Reduction(
        Arithmetic.userDefined(name, type, groupSize, false, operator::combine),
        Arithmetic.userDefined(name, type, groupSize, true, operator::combine));
  }

  /**
   * {@return a reduction over single {@code DOUBLE} elements}
   *
   * @param name identifies the reduction among the ranks, and in error messages
   * @param operator combines an element from lower ranks with one from higher ranks
   */
  public static Reduction ofDoubles(String name, DoubleBinaryOperator operator) {
    Objects.requireNonNull(operator, "operator must not be null");
    return of(
        name,
        ElementType.DOUBLE,
        1,
        (left, right, result) -> {
          for (long at = 0; at < result.byteSize(); at += Double.BYTES) {
            double value =
                operator.applyAsDouble(left.get(JAVA_DOUBLE, at), right.get(JAVA_DOUBLE, at));
            result.set(JAVA_DOUBLE, at, Double.isNaN(value) ? Double.NaN : value);
          }
        });
  }

  /**
   * {@return a reduction over single {@code LONG} elements}
   *
   * @param name identifies the reduction among the ranks, and in error messages
   * @param operator combines an element from lower ranks with one from higher ranks
   */
  public static Reduction ofLongs(String name, LongBinaryOperator operator) {
    Objects.requireNonNull(operator, "operator must not be null");
    return of(
        name,
        ElementType.LONG,
        1,
        (left, right, result) -> {
          for (long at = 0; at < result.byteSize(); at += Long.BYTES) {
            long value = operator.applyAsLong(left.get(JAVA_LONG, at), right.get(JAVA_LONG, at));
            result.set(JAVA_LONG, at, value);
          }
        });
  }

  /**
   * {@return a reduction like this one whose operands may be swapped} That allows faster
   * algorithms. The built-in reductions are commutative already.
   */
  public Reduction commutative() {
    return isCommutative() ? this : new Reduction(swapping, swapping);
  }

  /** {@return whether the operands may be swapped} */
  public boolean isCommutative() {
    return arithmetic.commutative;
  }

  /**
   * Combines two of this rank's buffers, without communication, and leaves the result in the
   * second.
   *
   * @param left the operands that stand for the lower rank's
   * @param right as many elements of the same type, in other memory
   * @throws IllegalArgumentException if the buffers do not fit each other or this reduction
   */
  public void combine(Buffer left, Buffer right) {
    if (equals(AVERAGE)) {
      throw new IllegalArgumentException("AVERAGE is only for collectives: use SUM, and divide");
    }
    Span from = Buffer.spanOf(left, "left").held();
    Span into = Buffer.spanOf(right, "right").held();
    Binding data = Binding.of(from, into, arithmetic);
    Buffers.requireDisjoint(from, into);
    Buffers.requireCount("right", into, from.count());
    if (data.units(from.count()) > 0) {
      arithmetic.combiner(data.type(), false).combine(from, 0, into, 0, into, 0, into.bytes());
    }
  }

  /** {@return the reduction's name} */
  @Override
  public String toString() {
    return arithmetic.toString();
  }
}
