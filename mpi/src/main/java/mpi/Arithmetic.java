package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.roundhouse.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MPI's own operations. Most are Roundhouse's, and the others are defined here. */
enum Arithmetic {
  MAX(Reduction.MAX),
  MIN(Reduction.MIN),
  SUM(Reduction.SUM),
  PROD(Reduction.PRODUCT),
  LAND(Reduction.AND),
  LOR(Reduction.OR),
  LXOR(Reduction.XOR),
  BAND(Reduction.AND),
  BOR(Reduction.OR),
  BXOR(Reduction.XOR),
  MAXLOC(Reduction.MAX_LOCATION),
  MINLOC(Reduction.MIN_LOCATION);

  /** Combines the groups at one address. */
  private interface Step {
    void apply(MemorySegment left, MemorySegment right, MemorySegment result, long at);
  }

  @SuppressWarnings("ImmutableEnumChecker") // A reduction is immutable.
  private final Reduction usual;

  Arithmetic(Reduction usual) {
    this.usual = usual;
  }

  Reduction reductionFor(Datatype type, boolean unsigned) {
    Layout layout = type.layout();
    Basic kind = layout.kind();
    boolean floating = kind == Basic.FLOAT || kind == Basic.DOUBLE;
    boolean numeric = kind != Basic.BOOLEAN && kind != Basic.PACKED && kind != Basic.OBJECT;
    Reduction found =
        switch (this) {
          case SUM -> numeric ? usual : null;
          case PROD -> type.isComplex ? complexProduct(kind) : numeric ? usual : null;
          case MAX, MIN ->
              unsigned ? unsignedExtreme(kind) : numeric && !type.isComplex ? usual : null;
          case BAND, BOR, BXOR -> kind == Basic.BOOLEAN || (numeric && !floating) ? usual : null;
          case LAND, LOR, LXOR ->
              kind == Basic.BOOLEAN ? usual : numeric && !floating ? logical(kind) : null;
          case MAXLOC, MINLOC ->
              numeric
                  ? (kind.elementsIn(layout.size()) == 2 && !type.isComplex ? usual : null)
                  : mixedLocation(layout);
        };
    if (found == null) {
      throw new MPIException(MPI.ERR_OP, "MPI." + this + " is not defined for " + type);
    }
    return found;
  }

  private Reduction unsignedExtreme(Basic kind) {
    return define(
        kind,
        1,
        (left, right, result, at) -> {
          boolean leftIsLarger =
              Long.compareUnsigned(integer(kind, left, at), integer(kind, right, at)) > 0;
          MemorySegment.copy(
              leftIsLarger == (this == MAX) ? left : right, at, result, at, kind.bytes);
        });
  }

  private Reduction logical(Basic kind) {
    return define(
        kind,
        1,
        (left, right, result, at) -> {
          boolean a = integer(kind, left, at) != 0;
          boolean b = integer(kind, right, at) != 0;
          long truth = (this == LAND ? a && b : this == LOR ? a || b : a != b) ? 1 : 0;
          switch (kind) {
            case BYTE -> result.set(JAVA_BYTE, at, (byte) truth);
            case CHAR, SHORT -> result.set(JAVA_SHORT_UNALIGNED, at, (short) truth);
            case INT -> result.set(JAVA_INT_UNALIGNED, at, (int) truth);
            default -> result.set(JAVA_LONG_UNALIGNED, at, truth);
          }
        });
  }

  private Reduction complexProduct(Basic kind) {
    return define(
        kind,
        2,
        (left, right, result, at) -> {
          long second = at + kind.bytes;
          double a = real(kind, left, at);
          double b = real(kind, left, second);
          double c = real(kind, right, at);
          double d = real(kind, right, second);
          setReal(kind, result, at, a * c - b * d);
          setReal(kind, result, second, a * d + b * c);
        });
  }

  /** For a value and then an int, packed. As in Roundhouse's own, NaN wins. */
  private @Nullable Reduction mixedLocation(Layout layout) {
    List<Run> runs = layout.runs();
    if (runs.size() != 2
        || runs.getLast().kind() != Basic.INT
        || layout.elementsIn(layout.size()) != 2) {
      return null;
    }
    Basic kind = runs.getFirst().kind();
    int size = (int) layout.size();
    return define(
        Basic.BYTE,
        size,
        (left, right, result, at) -> {
          int lead = lead(kind, left, right, at);
          boolean leftWins =
              lead != 0
                  ? lead > 0
                  : left.get(JAVA_INT_UNALIGNED, at + kind.bytes)
                      <= right.get(JAVA_INT_UNALIGNED, at + kind.bytes);
          MemorySegment.copy(leftWins ? left : right, at, result, at, size);
        });
  }

  /** Positive if the left value is the better one. */
  private int lead(Basic kind, MemorySegment left, MemorySegment right, long at) {
    int sign = this == MAXLOC ? 1 : -1;
    if (kind != Basic.FLOAT && kind != Basic.DOUBLE) {
      return sign * Long.compare(integer(kind, left, at), integer(kind, right, at));
    }
    // Adding zero makes both zeros tie, and Double.compare puts NaN above all numbers.
    return Double.compare(sign * real(kind, left, at) + 0.0, sign * real(kind, right, at) + 0.0);
  }

  private Reduction define(Basic kind, int groupSize, Step step) {
    long groupBytes = (long) groupSize * kind.bytes;
    return Reduction.of(
            "MPI." + this,
            kind.wire,
            groupSize,
            (left, right, result) -> {
              for (long at = 0; at < result.byteSize(); at += groupBytes) {
                step.apply(left, right, result, at);
              }
            })
        .commutative();
  }

  private static long integer(Basic kind, MemorySegment from, long at) {
    return switch (kind.bytes) {
      case Byte.BYTES -> from.get(JAVA_BYTE, at);
      case Short.BYTES -> from.get(JAVA_SHORT_UNALIGNED, at);
      case Integer.BYTES -> from.get(JAVA_INT_UNALIGNED, at);
      default -> from.get(JAVA_LONG_UNALIGNED, at);
    };
  }

  private static double real(Basic kind, MemorySegment from, long at) {
    return kind == Basic.FLOAT
        ? from.get(JAVA_FLOAT_UNALIGNED, at)
        : from.get(JAVA_DOUBLE_UNALIGNED, at);
  }

  private static void setReal(Basic kind, MemorySegment to, long at, double value) {
    if (kind == Basic.FLOAT) {
      to.set(JAVA_FLOAT_UNALIGNED, at, (float) value);
    } else {
      to.set(JAVA_DOUBLE_UNALIGNED, at, value);
    }
  }
}
