package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.ElementType;
import org.jspecify.annotations.Nullable;

/** What a datatype's elements are. */
enum Basic {
  BYTE(ElementType.BYTE, byte[].class),
  CHAR(ElementType.SHORT, char[].class),
  SHORT(ElementType.SHORT, short[].class),
  BOOLEAN(ElementType.BYTE, boolean[].class),
  INT(ElementType.INT, int[].class),
  LONG(ElementType.LONG, long[].class),
  FLOAT(ElementType.FLOAT, float[].class),
  DOUBLE(ElementType.DOUBLE, double[].class),
  /** Packed data, or elements of several kinds. Its messages match any type. */
  PACKED(ElementType.BYTE, byte[].class),
  /** In a layout, an object counts as one byte, so that addresses are indices. */
  OBJECT(ElementType.BYTE, Object[].class);

  private static final Basic[] ALL = values();

  final ElementType wire;
  final Class<?> arrayType;
  final int bytes;

  Basic(ElementType wire, Class<?> arrayType) {
    this.wire = wire;
    this.arrayType = arrayType;
    bytes = wire.bytes();
  }

  /** Null for what is no array. */
  static @Nullable Basic ofArray(Object array) {
    for (Basic kind : ALL) {
      if (kind.arrayType.isInstance(array)) {
        return kind;
      }
    }
    return null;
  }

  /** The sizes are powers of two, which saves a small message its divisions. */
  long elementsIn(long length) {
    return length >> Integer.numberOfTrailingZeros(bytes);
  }

  boolean isAligned(long address) {
    return (address & (bytes - 1)) == 0;
  }

  Object newArray(long length) {
    if (elementsIn(length) > Stores.LONGEST_ARRAY) {
      throw new MPIException(
          MPI.ERR_COUNT, "This call has to copy its " + length + " bytes, which no array can hold");
    }
    int count = (int) elementsIn(length);
    return switch (this) {
      case BYTE, PACKED -> new byte[count];
      case CHAR -> new char[count];
      case SHORT -> new short[count];
      case BOOLEAN -> new boolean[count];
      case INT -> new int[count];
      case LONG -> new long[count];
      case FLOAT -> new float[count];
      case DOUBLE -> new double[count];
      case OBJECT -> new Object[count];
    };
  }

  /** For an array of this kind. */
  Buffer wrap(Object array) {
    return switch (this) {
      case BYTE -> Buffer.of((byte[]) array);
      case PACKED -> Buffer.of((byte[]) array).untyped();
      case CHAR -> Buffer.of((char[]) array);
      case SHORT -> Buffer.of((short[]) array);
      case BOOLEAN -> Buffer.of((boolean[]) array);
      case INT -> Buffer.of((int[]) array);
      case LONG -> Buffer.of((long[]) array);
      case FLOAT -> Buffer.of((float[]) array);
      case DOUBLE -> Buffer.of((double[]) array);
      case OBJECT -> throw new MPIException(MPI.ERR_TYPE, "This call does not take MPI.OBJECT");
    };
  }
}
