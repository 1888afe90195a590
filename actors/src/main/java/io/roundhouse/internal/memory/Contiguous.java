package io.roundhouse.internal.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A span without gaps.
 *
 * @param array the array behind a writable heap segment, whose address is its offset in that array
 * @param registered the memory that it is part of, if devices can reach that
 */
public record Contiguous(
    MemorySegment segment, @Nullable Object array, @Nullable RegisteredMemory registered)
    implements Span {
  public Contiguous(MemorySegment segment, @Nullable Object array) {
    this(segment, array, null);
  }

  @Override
  public long bytes() {
    return segment.byteSize();
  }

  @Override
  public boolean isReadOnly() {
    return segment.isReadOnly();
  }

  @Override
  public boolean isAlive() {
    return segment.scope().isAlive();
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    MemorySegment.copy(segment, offset, target, targetOffset, length);
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    MemorySegment.copy(source, sourceOffset, segment, offset, length);
  }

  @Override
  public Span slice(long offset, long length) {
    return new Contiguous(segment.asSlice(offset, length), array, registered);
  }

  boolean intersects(Contiguous other) {
    if (hidesArray() || other.hidesArray()) {
      return segment.asOverlappingSlice(other.segment).isPresent();
    }
    long start = segment.address();
    long otherStart = other.segment.address();
    return array == other.array
        && start < otherStart + other.bytes()
        && otherStart < start + bytes();
  }

  /** A read-only heap segment does not reveal its array. */
  private boolean hidesArray() {
    return array == null && !segment.isNative();
  }
}
