package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.os.LongCopies;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A span without gaps. One that is made from an array needs no segment for small messages. */
public final class Contiguous implements Span {
  public static final Contiguous EMPTY = of(new byte[0], 0, ElementType.BYTE);

  private static final int NOT_IN_ELEMENTS = -1;

  private final ElementType type;

  private final @Nullable Object array;
  private final long address;
  private final long bytes;
  private final boolean readOnly;
  private final @Nullable RegisteredMemory registered;

  /** The logarithm of an element's size, if the span was made of an array's whole elements. */
  private final int shift;

  /** Threads may race to make it, which is harmless as segments are immutable. */
  private @Nullable MemorySegment segment;

  /** {@code registered} is the memory that it is part of, if devices can reach that. */
  public Contiguous(
      MemorySegment segment, ElementType type, @Nullable RegisteredMemory registered) {
    this.type = type;
    this.segment = segment;
    this.registered = registered;
    array = segment.heapBase().orElse(null);
    address = segment.address();
    bytes = segment.byteSize();
    readOnly = segment.isReadOnly();
    shift = NOT_IN_ELEMENTS;
  }

  /** Part of a primitive array whose elements take {@code 1 << shift} bytes. */
  private Contiguous(Object array, ElementType type, int shift, int first, int count) {
    this.type = type;
    this.array = array;
    this.shift = shift;
    address = (long) first << shift;
    bytes = (long) count << shift;
    readOnly = false;
    registered = null;
  }

  /** A whole primitive array, whose elements have the type's size. */
  public static Contiguous of(Object array, int length, ElementType type) {
    return new Contiguous(array, type, Integer.numberOfTrailingZeros(type.bytes()), 0, length);
  }

  public static Contiguous of(long... elements) {
    return of(elements, elements.length, ElementType.LONG);
  }

  /** A new array that holds so many bytes of this type. */
  public static Contiguous allocate(ElementType type, int bytes) {
    int count = bytes / type.bytes();
    Object array =
        switch (type) {
          case BYTE -> new byte[count];
          case SHORT, FLOAT16, BFLOAT16 -> new short[count];
          case INT -> new int[count];
          case LONG -> new long[count];
          case FLOAT -> new float[count];
          case DOUBLE -> new double[count];
        };
    return of(array, count, type);
  }

  public MemorySegment segment() {
    MemorySegment made = segment;
    if (made == null) {
      MemorySegment whole = wholeArray();
      made = segment = whole.byteSize() == bytes ? whole : whole.asSlice(address, bytes);
    }
    return made;
  }

  /** The array behind it, unless it is native or read-only. */
  public @Nullable Object array() {
    return array;
  }

  /** Where it starts: in its array, or in native memory. */
  public long address() {
    return address;
  }

  @Override
  public @Nullable RegisteredMemory registered() {
    return registered;
  }

  @Override
  public @Nullable MemorySegment inArray(long offset, long length) {
    return array == null ? null : segment().asSlice(offset, length);
  }

  @Override
  public ElementType type() {
    return type;
  }

  @Override
  public Span as(ElementType other) {
    return array != null && shift != NOT_IN_ELEMENTS
        ? new Contiguous(array, other, shift, (int) (address >> shift), (int) (bytes >> shift))
        : new Contiguous(segment(), other, registered);
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean isAlive() {
    return array != null || segment().scope().isAlive();
  }

  @Override
  public void read(long offset, MemorySegment target, long targetOffset, long length) {
    LongCopies.copy(segment(), offset, target, targetOffset, length);
  }

  @Override
  public void write(long offset, MemorySegment source, long sourceOffset, long length) {
    LongCopies.copy(source, sourceOffset, segment(), offset, length);
  }

  @Override
  public void read(long offset, FrameMemory ring, int at, int length) {
    if (length < LongCopies.FEWEST_BYTES && array != null && coversElements(offset, length)) {
      ring.copyIn(at, array, shift, address + offset, length);
    } else {
      read(offset, ring.segment(), at, length);
    }
  }

  @Override
  public void write(long offset, FrameMemory ring, int at, int length) {
    if (length < LongCopies.FEWEST_BYTES && array != null && coversElements(offset, length)) {
      ring.copyOut(at, array, shift, address + offset, length);
    } else {
      write(offset, ring.segment(), at, length);
    }
  }

  @Override
  public Span slice(long offset, long length) {
    return array != null && coversElements(offset, length)
        ? new Contiguous(
            array, type, shift, (int) ((address + offset) >> shift), (int) (length >> shift))
        : new Contiguous(segment().asSlice(offset, length), type, registered);
  }

  /** Returns false, and does nothing, unless both ranges are elements of arrays of one type. */
  boolean copyElements(long offset, Contiguous target, long targetOffset, long length) {
    if (length >= LongCopies.FEWEST_BYTES
        || array == null
        || target.array == null
        || array.getClass() != target.array.getClass()
        || !coversElements(offset, length)
        || !target.coversElements(targetOffset, length)) {
      return false;
    }
    System.arraycopy(
        array,
        (int) ((address + offset) >> shift),
        target.array,
        (int) ((target.address + targetOffset) >> shift),
        (int) (length >> shift));
    return true;
  }

  public boolean intersects(Contiguous other) {
    if (hidesArray() || other.hidesArray()) {
      return segment().asOverlappingSlice(other.segment()).isPresent();
    }
    return array == other.array
        && address < other.address + other.bytes
        && other.address < address + bytes;
  }

  /** Spans are equal when they cover the same bytes. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Contiguous that
        && array == that.array
        && address == that.address
        && bytes == that.bytes
        && (array != null || segment().equals(that.segment()));
  }

  @Override
  public int hashCode() {
    return Long.hashCode(address + bytes);
  }

  private boolean coversElements(long offset, long length) {
    return shift != NOT_IN_ELEMENTS
        && ((offset | length) & ((1 << shift) - 1)) == 0
        && (offset | length | (bytes - offset - length)) >= 0;
  }

  /** A read-only heap segment does not reveal its array. */
  private boolean hidesArray() {
    return readOnly && !segment().isNative();
  }

  private MemorySegment wholeArray() {
    if (array instanceof double[] elements) {
      return MemorySegment.ofArray(elements);
    } else if (array instanceof long[] elements) {
      return MemorySegment.ofArray(elements);
    } else if (array instanceof float[] elements) {
      return MemorySegment.ofArray(elements);
    } else if (array instanceof int[] elements) {
      return MemorySegment.ofArray(elements);
    } else if (array instanceof char[] elements) {
      return MemorySegment.ofArray(elements);
    } else if (array instanceof short[] elements) {
      return MemorySegment.ofArray(elements);
    }
    return MemorySegment.ofArray((byte[]) Objects.requireNonNull(array));
  }
}
