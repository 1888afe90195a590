package io.roundhouse.internal.memory;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * The memory that frames lie in. Small messages go through its NIO views, because a segment's
 * accessors are slow until the optimising compiler has seen them, and then slow to compile.
 */
public final class Ring {
  /** Little-endian, and used with absolute indexes alone. */
  public final ByteBuffer bytes;

  public final MemorySegment segment;

  private final DoubleBuffer doubles;
  private final LongBuffer longs;
  private final FloatBuffer floats;
  private final IntBuffer ints;
  private final ShortBuffer shorts;

  public Ring(MemorySegment segment) {
    this.segment = segment;
    bytes = segment.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    doubles = bytes.asDoubleBuffer();
    longs = bytes.asLongBuffer();
    floats = bytes.asFloatBuffer();
    ints = bytes.asIntBuffer();
    shorts = bytes.asShortBuffer();
  }

  /** Heap memory for one frame that has to wait outside a link. */
  public static Ring forOneFrame(int length) {
    return new Ring(MemorySegment.ofArray(new byte[length]));
  }

  public Ring copyOfFrame(int offset, int length) {
    Ring copy = forOneFrame(length);
    copy.bytes.put(0, bytes, offset, length);
    return copy;
  }

  /** Copies elements of a primitive array to a byte offset that is a multiple of their size. */
  void put(int at, Object array, int first, int count) {
    if (array instanceof double[] elements) {
      doubles.put(at >> 3, elements, first, count);
    } else if (array instanceof long[] elements) {
      longs.put(at >> 3, elements, first, count);
    } else if (array instanceof float[] elements) {
      floats.put(at >> 2, elements, first, count);
    } else if (array instanceof int[] elements) {
      ints.put(at >> 2, elements, first, count);
    } else if (array instanceof short[] elements) {
      shorts.put(at >> 1, elements, first, count);
    } else {
      bytes.put(at, (byte[]) array, first, count);
    }
  }

  /** The reverse of {@link #put}. */
  void get(int at, Object array, int first, int count) {
    if (array instanceof double[] elements) {
      doubles.get(at >> 3, elements, first, count);
    } else if (array instanceof long[] elements) {
      longs.get(at >> 3, elements, first, count);
    } else if (array instanceof float[] elements) {
      floats.get(at >> 2, elements, first, count);
    } else if (array instanceof int[] elements) {
      ints.get(at >> 2, elements, first, count);
    } else if (array instanceof short[] elements) {
      shorts.get(at >> 1, elements, first, count);
    } else {
      bytes.get(at, (byte[]) array, first, count);
    }
  }
}
