package io.roundhouse;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.reduction.BuiltIn;
import io.roundhouse.internal.reduction.Combiners;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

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
  public static final Reduction SUM = elementwise(1, BuiltIn.SUM);

  /** The product, for every type. */
  public static final Reduction PRODUCT = elementwise(2, BuiltIn.PRODUCT);

  /** The least value, for every type. As in {@link Math#min(double, double)}, NaN wins. */
  public static final Reduction MIN = elementwise(3, BuiltIn.MIN);

  /** The greatest value, for every type. As in {@link Math#max(double, double)}, NaN wins. */
  public static final Reduction MAX = elementwise(4, BuiltIn.MAX);

  /** Bitwise and, for integer types. */
  public static final Reduction AND = elementwise(5, BuiltIn.AND);

  /** Bitwise or, for integer types. */
  public static final Reduction OR = elementwise(6, BuiltIn.OR);

  /** Bitwise exclusive or, for integer types. */
  public static final Reduction XOR = elementwise(7, BuiltIn.XOR);

  /**
   * The least value and where it is, for every type. The buffer holds pairs: a value, then its
   * location (a rank, say, or an index) in the same type. A tie takes the lower location. NaN wins,
   * and zeros of either sign tie.
   */
  public static final Reduction MIN_LOCATION = locating(8, BuiltIn.MIN);

  /** The greatest value and where it is, over pairs as for {@link #MIN_LOCATION}. */
  public static final Reduction MAX_LOCATION = locating(9, BuiltIn.MAX);

  /**
   * The sum divided by the number of ranks that contributed to it, for floating-point types. The
   * sum is formed first, in the elements' type, so it can overflow where the average would not.
   */
  public static final Reduction AVERAGE = new Reduction("AVERAGE", 10, 1, Combiners::sumForAverage);

  private static final List<Reduction> BUILT_IN =
      List.of(SUM, PRODUCT, MIN, MAX, AND, OR, XOR, MIN_LOCATION, MAX_LOCATION, AVERAGE);
  private static final int FIRST_USER_CODE = 256;
  private static final int CODES = 1 << 16;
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

  private record Definition(ElementType type, Operator operator) {}

  private final String name;
  private final int code;
  private final int groupSize;
  private final boolean commutative;
  private final @Nullable Definition definition;
  private final Function<ElementType, Combiner> factory;

  /** Made on first use, so that a program loads only the loops that it runs. */
  private final AtomicReferenceArray<@Nullable Combiner> combiners =
      new AtomicReferenceArray<>(ElementType.values().length);

  private Reduction(String name, int code, int groupSize, Function<ElementType, Combiner> factory) {
    this.name = name;
    this.code = code;
    this.groupSize = groupSize;
    this.commutative = true;
    this.definition = null;
    this.factory = factory;
  }

  private Reduction(String name, int groupSize, boolean commutative, Definition definition) {
    this.name = name;
    this.code = userCode(name, groupSize, commutative);
    this.groupSize = groupSize;
    this.commutative = commutative;
    this.definition = definition;
    this.factory =
        type -> {
          if (type != definition.type()) {
            throw new IllegalArgumentException(
                "The reduction \"%s\" is defined for %s elements, not %s"
                    .formatted(name, definition.type(), type));
          }
          return Combiners.userDefined(
              groupSize * type.bytes(), commutative, definition.operator());
        };
  }

  /**
   * {@return a reduction over groups of elements, such as complex numbers or small matrices} The
   * buffers that it is used with must hold whole groups.
   *
   * @param name identifies the reduction among the ranks, and in error messages
   * @param type the type of the elements
   * @param groupSize the number of elements in a group, which may take up to 4 KiB
   * @param operator combines groups
   * @throws IllegalArgumentException if the name is blank, or the group is empty or too large
   */
  public static Reduction of(String name, ElementType type, int groupSize, Operator operator) {
    Objects.requireNonNull(operator, "operator");
    Objects.requireNonNull(type, "type");
    if (Objects.requireNonNull(name, "name").isBlank()) {
      throw new IllegalArgumentException("A reduction needs a name, by which ranks compare it");
    }
    int largest = LARGEST_GROUP_BYTES / type.bytes();
    if (groupSize < 1 || groupSize > largest) {
      throw new IllegalArgumentException(
          "The reduction \"%s\" has groups of %s %s elements; a group has from 1 to %s (4 KiB)"
              .formatted(name, groupSize, type, largest));
    }
    return new Reduction(name, groupSize, false, new Definition(type, operator));
  }

  /**
   * {@return a reduction over single {@code DOUBLE} elements}
   *
   * @param name identifies the reduction among the ranks, and in error messages
   * @param operator combines an element from lower ranks with one from higher ranks
   */
  public static Reduction ofDoubles(String name, DoubleBinaryOperator operator) {
    Objects.requireNonNull(operator, "operator");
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
    Objects.requireNonNull(operator, "operator");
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
    return definition == null ? this : new Reduction(name, groupSize, true, definition);
  }

  /** {@return whether the operands may be swapped} */
  public boolean isCommutative() {
    return commutative;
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
    Binding data = Binding.reducing(left, right, this);
    Buffers.requireDisjoint(left, right);
    Buffers.requireCount("right", right, left.count());
    if (data.units(left.count()) > 0) {
      combiner(data.type())
          .combine(left.span(), 0, right.span(), 0, right.span(), 0, right.span().bytes());
    }
  }

  /** {@return the reduction's name} */
  @Override
  public String toString() {
    return name;
  }

  /** Throws IllegalArgumentException if the type does not fit. Allocates only on first use. */
  Combiner combiner(ElementType type) {
    @SuppressWarnings("EnumOrdinal") // The index never leaves this array.
    int index = type.ordinal();
    Combiner combiner = combiners.get(index);
    if (combiner == null) {
      combiner = factory.apply(type);
      combiners.set(index, combiner);
    }
    return combiner;
  }

  /** The number of elements that are combined as one. */
  int groupSize() {
    return groupSize;
  }

  /** Sixteen bits that are the same on every rank, and never 0, which stands for no reduction. */
  int code() {
    return code;
  }

  static String describe(int code) {
    for (Reduction reduction : BUILT_IN) {
      if (reduction.code == code) {
        return reduction.name;
      }
    }
    return code == 0 ? "no reduction" : "a user-defined reduction (code %04x)".formatted(code);
  }

  private static Reduction elementwise(int code, BuiltIn operation) {
    return new Reduction(operation.name(), code, 1, type -> Combiners.elementwise(operation, type));
  }

  private static Reduction locating(int code, BuiltIn extreme) {
    return new Reduction(
        extreme.name() + "_LOCATION", code, 2, type -> Combiners.locating(extreme, type));
  }

  private static int userCode(String name, int groupSize, boolean commutative) {
    CRC32 hash = new CRC32();
    hash.update((name + "/" + groupSize + "/" + commutative).getBytes(UTF_8));
    return FIRST_USER_CODE + (int) (hash.getValue() % (CODES - FIRST_USER_CODE));
  }
}
