package io.roundhouse;

/** The type of a {@link Buffer}'s elements. They are stored in the machine's own byte order. */
public enum ElementType {
  /** A signed 8-bit integer. */
  BYTE(1),
  /** A signed 16-bit integer. */
  SHORT(2),
  /** A signed 32-bit integer. */
  INT(4),
  /** A signed 64-bit integer. */
  LONG(8),
  /** An IEEE 754 binary32 number. */
  FLOAT(4),
  /** An IEEE 754 binary64 number. */
  DOUBLE(8),
  /** An IEEE 754 binary16 number, as {@link Float#floatToFloat16} makes it. */
  FLOAT16(2),
  /** A bfloat16 number: the upper 16 bits of a {@code float}. */
  BFLOAT16(2);

  private final int bytes;

  ElementType(int bytes) {
    this.bytes = bytes;
  }

  /** {@return the size of one element in bytes} */
  public int bytes() {
    return bytes;
  }
}
