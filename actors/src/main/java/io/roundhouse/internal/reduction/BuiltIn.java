package io.roundhouse.internal.reduction;

/** The built-in operations on single elements. All are commutative. */
public enum BuiltIn {
  SUM,
  PRODUCT,
  MIN,
  MAX,
  AND,
  OR,
  XOR;

  long onIntegers(long a, long b) {
    return switch (this) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
    };
  }

  /** Serves narrower types too: with over twice their digits, rounding again changes nothing. */
  double onDoubles(double a, double b) {
    return switch (this) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND, OR, XOR -> throw needsIntegers();
    };
  }

  /** All ones for MAX and zero for MIN: flipping all bits reverses the order of integers. */
  long reversal() {
    return this == MAX ? -1 : 0;
  }

  IllegalArgumentException needsIntegers() {
    return new IllegalArgumentException(
        this + " is bitwise: it needs BYTE, SHORT, INT or LONG elements, not floating-point ones");
  }
}
