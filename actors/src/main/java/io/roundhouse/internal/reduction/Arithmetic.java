package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiFunction;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A reduction as the engine knows it. It is immutable, but for the combiners that it makes when
 * asked.
 */
public final class Arithmetic {
  private static final int TYPES = ElementType.values().length;
  private static final int FIRST_USER_CODE = 256;
  private static final int CODES = 1 << 16;
  private static final int LOCATING = BuiltIn.values().length + 1;

  public static final Arithmetic AVERAGE =
      new Arithmetic("AVERAGE", LOCATING + 2, 1, true, null, Arithmetic::sumForAverage);

  /** A user's operator, which sees its own groups and nothing around them. */
  public interface Operator {
    void combine(MemorySegment left, MemorySegment right, MemorySegment result);
  }

  /** Sixteen bits that are the same on every rank, and never 0, which stands for no reduction. */
  public final int code;

  /** The number of elements that are combined as one. */
  public final int groupSize;

  public final boolean commutative;

  /** Equal for reductions that are checked and planned alike. */
  public final long key;

  private final String name;
  private final BiFunction<ElementType, Boolean, Combiner> factory;

  /** Made on first use, so that a program loads only the loops that it runs. Threads may race. */
  private final @Nullable Combiner[] combiners = new Combiner[2 * TYPES];

  private Arithmetic(
      String name,
      int code,
      int groupSize,
      boolean commutative,
      @Nullable ElementType onlyType,
      BiFunction<ElementType, Boolean, Combiner> factory) {
    this.name = name;
    this.code = code;
    this.groupSize = groupSize;
    this.commutative = commutative;
    this.factory = factory;
    key =
        code
            | (long) groupSize << 16
            | (commutative ? 1L : 0) << 32
            | (onlyType == null ? 0 : onlyType.ordinal() + 1L) << 33;
  }

  public static Arithmetic of(BuiltIn op) {
    return new Arithmetic(
        op.name(),
        1 + op.ordinal(),
        1,
        true,
        null,
        (type, repeated) -> elementwise(op, type, repeated));
  }

  /** Over pairs of value and location; {@code extreme} is MIN or MAX. */
  public static Arithmetic locating(BuiltIn extreme) {
    int code = LOCATING + (extreme == BuiltIn.MIN ? 0 : 1);
    return new Arithmetic(
        describe(code), code, 2, true, null, (type, _) -> new PairCombiner(type, extreme));
  }

  public static Arithmetic userDefined(
      String name, ElementType type, int groupSize, boolean commutative, Operator operator) {
    CRC32 hash = new CRC32();
    hash.update((name + "/" + groupSize + "/" + commutative).getBytes(StandardCharsets.UTF_8));
    int code = FIRST_USER_CODE + (int) (hash.getValue() % (CODES - FIRST_USER_CODE));
    Combiner combiner =
        new GroupCombiner(
            groupSize * type.bytes(),
            (left, leftOffset, right, rightOffset, result, length) ->
                operator.combine(
                    left.asSlice(leftOffset, length).asReadOnly(),
                    right.asSlice(rightOffset, length).asReadOnly(),
                    result.asSlice(0, length)));
    return new Arithmetic(
        name,
        code,
        groupSize,
        commutative,
        type,
        (wanted, _) -> {
          if (wanted != type) {
            throw new IllegalArgumentException(
                "The reduction \"%s\" is defined for %s elements, not %s"
                    .formatted(name, type, wanted));
          }
          return combiner;
        });
  }

  /** Whether its result is known to be the same however the operands are grouped. */
  public boolean isExact(ElementType type) {
    return code < FIRST_USER_CODE && Elements.isInteger(type);
  }

  public static String describe(int code) {
    if (code == 0 || code >= FIRST_USER_CODE) {
      return code == 0 ? "no reduction" : "a user-defined reduction (code %04x)".formatted(code);
    }
    return code < LOCATING
        ? BuiltIn.values()[code - 1].name()
        : List.of("MIN_LOCATION", "MAX_LOCATION", "AVERAGE").get(code - LOCATING);
  }

  /**
   * Throws IllegalArgumentException if the type does not fit.
   *
   * @param repeated whether several ranks compute the same result side by side
   */
  public Combiner combiner(ElementType type, boolean repeated) {
    int index = 2 * type.ordinal() + (repeated ? 1 : 0);
    Combiner combiner = combiners[index];
    if (combiner == null) {
      combiner = factory.apply(type, repeated);
      combiners[index] = combiner;
    }
    return combiner;
  }

  /** Like {@link #combiner}, for a call whose data may be sent as another type than it has. */
  public Combiner combinerFor(Span data, ElementType type, boolean repeated) {
    if (!(data instanceof Narrowed)) {
      return combiner(type, repeated);
    }
    if (groupSize > 1) {
      throw new IllegalArgumentException(
          "%s combines groups of elements, so its buffers cannot be sent as %s"
              .formatted(name, type));
    }
    return new WideningCombiner(type, combiner(ElementType.FLOAT, repeated), repeated);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Refuses a bitwise operation on a floating-point type. */
  private static Combiner elementwise(BuiltIn op, ElementType type, boolean repeated) {
    return switch (type) {
      case BYTE ->
          new ElementCombiner<>(type, op, repeated, byte[].class, IntegerKernels.bytes(op));
      case SHORT ->
          new ElementCombiner<>(type, op, repeated, short[].class, IntegerKernels.shorts(op));
      case INT -> new ElementCombiner<>(type, op, repeated, int[].class, IntegerKernels.ints(op));
      case LONG ->
          new ElementCombiner<>(type, op, repeated, long[].class, IntegerKernels.longs(op));
      case FLOAT ->
          new ElementCombiner<>(
              type,
              op,
              repeated,
              float[].class,
              FloatingKernels.floats(op),
              ArrayKernel.floats(op));
      case DOUBLE ->
          new ElementCombiner<>(
              type,
              op,
              repeated,
              double[].class,
              FloatingKernels.doubles(op),
              ArrayKernel.doubles(op));
      case FLOAT16 ->
          new ElementCombiner<>(type, op, repeated, short[].class, FloatingKernels.float16s(op));
      case BFLOAT16 ->
          new ElementCombiner<>(type, op, repeated, short[].class, Bfloat16Kernels.of(op));
    };
  }

  private static Combiner sumForAverage(ElementType type, boolean repeated) {
    if (Elements.isInteger(type)) {
      throw new IllegalArgumentException(
          "AVERAGE needs floating-point elements, not " + type + ": use SUM, and divide");
    }
    return elementwise(BuiltIn.SUM, type, repeated);
  }
}
