package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.Reduction;
import io.roundhouse.internal.memory.Combiner;

/** Makes the combiner for each kind of reduction. */
public final class Combiners {
  private Combiners() {}

  /** Refuses a bitwise operation on a floating-point type. */
  public static Combiner elementwise(BuiltIn op, ElementType type) {
    return switch (type) {
      case BYTE -> new ElementCombiner<>(type, op, byte[].class, IntegerKernels.bytes(op));
      case SHORT -> new ElementCombiner<>(type, op, short[].class, IntegerKernels.shorts(op));
      case INT -> new ElementCombiner<>(type, op, int[].class, IntegerKernels.ints(op));
      case LONG -> new ElementCombiner<>(type, op, long[].class, IntegerKernels.longs(op));
      case FLOAT -> new ElementCombiner<>(type, op, float[].class, FloatingKernels.floats(op));
      case DOUBLE -> new ElementCombiner<>(type, op, double[].class, FloatingKernels.doubles(op));
      case FLOAT16 -> new ElementCombiner<>(type, op, short[].class, FloatingKernels.float16s(op));
      case BFLOAT16 -> new ElementCombiner<>(type, op, short[].class, Bfloat16Kernels.of(op));
    };
  }

  /** For a built-in reduction whose result several ranks compute side by side. */
  public static Combiner withCanonicalNans(Combiner combiner, ElementType type) {
    return combiner instanceof ElementCombiner<?> && !Elements.isInteger(type)
        ? new CanonicalNans(combiner, type)
        : combiner;
  }

  /** The sum that an average starts from. Refuses an integer type. */
  public static Combiner sumForAverage(ElementType type) {
    if (Elements.isInteger(type)) {
      throw new IllegalArgumentException(
          "AVERAGE needs floating-point elements, not " + type + ": use SUM, and divide");
    }
    return elementwise(BuiltIn.SUM, type);
  }

  /** Yields its left operand over the divisor. */
  public static Combiner dividing(ElementType type, int divisor) {
    return new Quotients(type, divisor);
  }

  /** Over pairs of value and location; {@code extreme} is MIN or MAX. */
  public static Combiner locating(BuiltIn extreme, ElementType type) {
    return new PairCombiner(
        new PairKernel(type, extreme),
        new GroupCombiner(2 * type.bytes(), true, new Locator(type, extreme)));
  }

  /** Shows a user's operator its own groups and nothing around them. */
  public static Combiner userDefined(
      int groupBytes, boolean commutative, Reduction.Operator operator) {
    return new GroupCombiner(
        groupBytes,
        commutative,
        (left, leftOffset, right, rightOffset, result, length) ->
            operator.combine(
                left.asSlice(leftOffset, length).asReadOnly(),
                right.asSlice(rightOffset, length).asReadOnly(),
                result.asSlice(0, length)));
  }
}
