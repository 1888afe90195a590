package mpi;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Makes direct buffers in the machine's byte order, and views of a buffer from an offset on. */
abstract class NioFunctions extends Constants {
  public static ByteBuffer newByteBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Byte.BYTES);
  }

  public static CharBuffer newCharBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Character.BYTES).asCharBuffer();
  }

  public static ShortBuffer newShortBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Short.BYTES).asShortBuffer();
  }

  public static IntBuffer newIntBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Integer.BYTES).asIntBuffer();
  }

  public static LongBuffer newLongBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Long.BYTES).asLongBuffer();
  }

  public static FloatBuffer newFloatBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Float.BYTES).asFloatBuffer();
  }

  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return DirectBuffers.allocate(capacity, Double.BYTES).asDoubleBuffer();
  }

  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.duplicate()
        .clear()
        .position(checked(offset, buf.capacity()))
        .slice()
        .order(buf.order());
  }

  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf).order(ByteOrder.nativeOrder()), offset);
  }

  public static CharBuffer slice(CharBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(buf), offset);
  }

  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(buf), offset);
  }

  public static IntBuffer slice(IntBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(buf), offset);
  }

  public static LongBuffer slice(LongBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(buf), offset);
  }

  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(buf), offset);
  }

  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return buf.duplicate().clear().position(checked(offset, buf.capacity())).slice();
  }

  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(buf), offset);
  }

  private static int checked(int offset, int capacity) {
    if (offset < 0 || offset > capacity) {
      throw new MPIException(
          MPI.ERR_ARG,
          "The offset %d does not fit a buffer of %d elements".formatted(offset, capacity));
    }
    return offset;
  }
}
