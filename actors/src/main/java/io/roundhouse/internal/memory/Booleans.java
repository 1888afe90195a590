package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** Part of a boolean array, which no segment can show. Any byte but 0 is stored as true. */
@SuppressWarnings("ArrayRecordComponent") // Spans are equal when they cover the same memory.
public record Booleans(boolean[] array, int first, long bytes) implements Span {
  @Override
  public ElementType type() {
    return ElementType.BYTE;
  }

  /** Only an empty one can have another type. */
  @Override
  public Span as(ElementType type) {
    return type == ElementType.BYTE ? this : Contiguous.EMPTY.as(type);
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public boolean isAlive() {
    return true;
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    int start = indexOf(offset, length);
    for (int i = 0; i < length; i++) {
      target.set(ValueLayout.JAVA_BYTE, targetOffset + i, (byte) (array[start + i] ? 1 : 0));
    }
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    int start = indexOf(offset, length);
    for (int i = 0; i < length; i++) {
      array[start + i] = source.get(ValueLayout.JAVA_BYTE, sourceOffset + i) != 0;
    }
  }

  @Override
  public Span slice(long offset, long length) {
    return new Booleans(array, indexOf(offset, length), length);
  }

  boolean intersects(Booleans other) {
    return array == other.array && first < other.first + other.bytes && other.first < first + bytes;
  }

  private int indexOf(long offset, long length) {
    return first + (int) Objects.checkFromIndexSize(offset, length, bytes);
  }
}
