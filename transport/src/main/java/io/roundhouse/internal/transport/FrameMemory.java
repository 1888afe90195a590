package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * Memory that frames lie in, in the machine's byte order. Every access is checked against its
 * bounds.
 *
 * <p>It is the one class that uses {@link Unsafe}, which Akka needs too. An accessor of a segment
 * or a buffer is a chain of a dozen calls, which is slow at first and then slow to compile: they
 * were half of what the optimising compiler had to read before a job reached its speed.
 */
@SuppressWarnings("removal")
public final class FrameMemory {
  private static final Unsafe UNSAFE = unsafe();

  /** Where the elements of an array start, by the logarithm of their size. */
  private static final long[] ARRAY_STARTS = {
    Unsafe.ARRAY_BYTE_BASE_OFFSET,
    Unsafe.ARRAY_SHORT_BASE_OFFSET,
    Unsafe.ARRAY_INT_BASE_OFFSET,
    Unsafe.ARRAY_LONG_BASE_OFFSET
  };

  /** Holding it keeps native memory alive. */
  private final @Nullable MemorySegment segment;

  private final byte @Nullable [] heap;
  private final long start;
  private final int size;

  /** For native memory that stays mapped while it is used. */
  public FrameMemory(MemorySegment memory) {
    if (!memory.isNative()) {
      throw new IllegalArgumentException("not native memory: " + memory);
    }
    segment = memory;
    heap = null;
    start = memory.address();
    size = Math.toIntExact(memory.byteSize());
  }

  /** For frames that wait outside a link. */
  public FrameMemory(byte[] bytes) {
    segment = null;
    heap = bytes;
    start = ARRAY_STARTS[0];
    size = bytes.length;
  }

  /** The same memory. */
  public MemorySegment segment() {
    return segment != null ? segment : MemorySegment.ofArray(heap);
  }

  public int size() {
    return size;
  }

  public byte getByte(int offset) {
    return UNSAFE.getByte(heap, at(offset, Byte.BYTES));
  }

  public int getInt(int offset) {
    return UNSAFE.getInt(heap, at(offset, Integer.BYTES));
  }

  public long getLong(int offset) {
    return UNSAFE.getLong(heap, at(offset, Long.BYTES));
  }

  /** For a word that another process writes. Later reads see what that wrote before. */
  public long getAcquire(int offset) {
    return UNSAFE.getLongVolatile(heap, at(offset, Long.BYTES));
  }

  public void putByte(int offset, byte value) {
    UNSAFE.putByte(heap, at(offset, Byte.BYTES), value);
  }

  public void putInt(int offset, int value) {
    UNSAFE.putInt(heap, at(offset, Integer.BYTES), value);
  }

  public void putLong(int offset, long value) {
    UNSAFE.putLong(heap, at(offset, Long.BYTES), value);
  }

  /** Four words in a row. */
  public void putLongs(int offset, long first, long second, long third, long fourth) {
    long at = at(offset, 4 * Long.BYTES);
    UNSAFE.putLong(heap, at, first);
    UNSAFE.putLong(heap, at + Long.BYTES, second);
    UNSAFE.putLong(heap, at + 2 * Long.BYTES, third);
    UNSAFE.putLong(heap, at + 3 * Long.BYTES, fourth);
  }

  /** For a word that another process reads, and with it what was written before. */
  public void setRelease(int offset, long value) {
    UNSAFE.putOrderedLong(heap, at(offset, Long.BYTES), value);
  }

  public boolean compareAndSet(int offset, long expected, long value) {
    return UNSAFE.compareAndSwapLong(heap, at(offset, Long.BYTES), expected, value);
  }

  /**
   * Copies bytes in from a primitive array whose elements take {@code 1 << shift} bytes. The caller
   * has checked that they are within the array.
   */
  public void copyIn(int offset, Object array, int shift, long arrayOffset, int length) {
    copy(array, ARRAY_STARTS[shift] + arrayOffset, heap, at(offset, length), length);
  }

  /** The reverse of {@link #copyIn}. */
  public void copyOut(int offset, Object array, int shift, long arrayOffset, int length) {
    copy(heap, at(offset, length), array, ARRAY_STARTS[shift] + arrayOffset, length);
  }

  public void put(int offset, byte[] bytes, int length) {
    copyIn(offset, bytes, 0, 0, Objects.checkIndex(length, bytes.length + 1));
  }

  /** Copies all of the other memory in. */
  public void put(int offset, FrameMemory other) {
    copy(other.heap, other.start, heap, at(offset, other.size), other.size);
  }

  /** Copies a part of the other memory in, which may be this one. */
  public void put(int offset, FrameMemory other, int from, int length) {
    copy(other.heap, other.at(from, length), heap, at(offset, length), length);
  }

  /** A frame on the heap, so that its place in a ring can be released. */
  public FrameMemory copy(int offset, int length) {
    return new FrameMemory(toArray(offset, length));
  }

  public byte[] toArray(int offset, int length) {
    byte[] bytes = new byte[length];
    copyOut(offset, bytes, 0, 0, length);
    return bytes;
  }

  @CompiledAlone
  private static void copy(
      @Nullable Object source, long from, @Nullable Object target, long to, int length) {
    if (length == Long.BYTES) {
      UNSAFE.putLong(target, to, UNSAFE.getLong(source, from));
    } else {
      UNSAFE.copyMemory(source, from, target, to, length);
    }
  }

  private long at(int offset, int length) {
    if ((offset | length) < 0 || offset > size - length) {
      throw outside(offset, length);
    }
    return start + offset;
  }

  private IndexOutOfBoundsException outside(int offset, int length) {
    return new IndexOutOfBoundsException(
        length + " bytes at " + offset + " are not within " + size);
  }

  private static Unsafe unsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JVM has no sun.misc.Unsafe", e);
    }
  }
}
