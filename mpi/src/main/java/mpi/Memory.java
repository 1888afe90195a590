package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A program's buffer. Addresses are in bytes from the store's start.
 *
 * @param store see {@link Stores}
 * @param origin where the call's displacements count from
 * @param end the first address that is outside the buffer
 */
record Memory(Object store, long origin, long end) {
  private static final Memory NONE = new Memory(new byte[0], 0, 0);

  /** Open MPI's programs use NIO buffers, byte[] and int[] as raw memory, and ignore positions. */
  static Memory of(@Nullable Object buffer, Basic kind) {
    if (buffer == null) {
      return NONE;
    }
    if (kind.arrayType.isInstance(buffer)) {
      return new Memory(buffer, 0, (long) Array.getLength(buffer) * kind.bytes);
    }
    Basic actual = Basic.ofArray(buffer);
    boolean isRaw =
        actual == null
            || actual == Basic.BYTE
            || actual == Basic.INT
            || kind == Basic.BYTE
            || kind == Basic.PACKED;
    if (!isRaw || kind == Basic.OBJECT || actual == Basic.OBJECT || actual == Basic.BOOLEAN) {
      throw misfit(buffer, kind);
    }
    if (actual != null) {
      return of(buffer, actual);
    }
    if (buffer instanceof java.nio.Buffer nio) {
      return ofNio(nio);
    }
    throw misfit(buffer, kind);
  }

  /** In MPJ's dialect, an array must be of the datatype's kind, and offsets count its elements. */
  static Memory at(@Nullable Object buffer, int offset, Basic kind) {
    if (buffer != null
        && !kind.arrayType.isInstance(buffer)
        && !(buffer instanceof java.nio.Buffer)) {
      throw misfit(buffer, kind);
    }
    if (offset < 0) {
      throw new MPIException(MPI.ERR_ARG, "An offset must be 0 or more, not " + offset);
    }
    Memory whole = of(buffer, kind);
    return offset == 0 ? whole : whole.from((long) offset * kind.bytes);
  }

  /**
   * Refuses a buffer that does not show its bytes as elements of this kind, unless it is of bytes.
   */
  static void requireElements(Object buffer, Basic kind) {
    Basic shown =
        switch (buffer) {
          case CharBuffer _ -> Basic.CHAR;
          case ShortBuffer _ -> Basic.SHORT;
          case IntBuffer _ -> Basic.INT;
          case LongBuffer _ -> Basic.LONG;
          case FloatBuffer _ -> Basic.FLOAT;
          case DoubleBuffer _ -> Basic.DOUBLE;
          default -> Objects.requireNonNullElse(Basic.ofArray(buffer), Basic.BYTE);
        };
    if (shown != kind && shown != Basic.BYTE && kind != Basic.PACKED) {
      throw misfit(buffer, kind);
    }
    ByteOrder order =
        switch (buffer) {
          case ByteBuffer nio -> nio.order();
          case CharBuffer nio -> nio.order();
          case ShortBuffer nio -> nio.order();
          case IntBuffer nio -> nio.order();
          case LongBuffer nio -> nio.order();
          case FloatBuffer nio -> nio.order();
          case DoubleBuffer nio -> nio.order();
          default -> ByteOrder.nativeOrder();
        };
    if (kind != Basic.BYTE && kind != Basic.BOOLEAN && !order.equals(ByteOrder.nativeOrder())) {
      throw new MPIException(
          MPI.ERR_BUFFER,
          "A reduction needs the machine's byte order, not "
              + order
              + ": make the buffer with MPI.newByteBuffer, MPI.newDoubleBuffer or the like");
    }
  }

  Memory from(long displacement) {
    return new Memory(store, origin + displacement, end);
  }

  /** A negative displacement may reach from a slice into the buffer that it was cut from. */
  Memory widened() {
    MemorySegment whole =
        store instanceof MemorySegment slice ? DirectBuffers.enclosing(slice) : null;
    if (whole == null) {
      return this;
    }
    long before = base() - whole.address();
    return new Memory(whole, origin + before, end + before);
  }

  /** With {@link #origin}, an address that can be compared with one in the same memory. */
  long base() {
    return store instanceof MemorySegment segment ? segment.address() : 0;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean mayShare(Memory other) {
    return store == other.store
        || (store instanceof MemorySegment && other.store instanceof MemorySegment);
  }

  @SuppressWarnings("ReferenceEquality")
  String describe(Basic kind) {
    if (store == NONE.store) {
      return "a buffer that is null";
    }
    return "a buffer of %d %s elements".formatted(kind.elementsIn(end), kind);
  }

  private static Memory ofNio(java.nio.Buffer nio) {
    if (nio.hasArray()) {
      int width = Objects.requireNonNull(Basic.ofArray(nio.array())).bytes;
      long origin = (long) nio.arrayOffset() * width;
      return new Memory(nio.array(), origin, origin + (long) nio.capacity() * width);
    }
    boolean isWhole = nio.position() == 0 && nio.limit() == nio.capacity();
    MemorySegment segment = MemorySegment.ofBuffer(isWhole ? nio : nio.duplicate().clear());
    return new Memory(segment, 0, segment.byteSize());
  }

  private static MPIException misfit(Object buffer, Basic kind) {
    return new MPIException(
        MPI.ERR_TYPE,
        "The datatype's elements are MPI.%s, which need the buffer type %s, not %s"
            .formatted(kind, kind.arrayType.getSimpleName(), buffer.getClass().getSimpleName()));
  }
}
