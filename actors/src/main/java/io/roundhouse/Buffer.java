package io.roundhouse;

import io.roundhouse.internal.memory.Booleans;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Views;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A typed view of memory that an operation reads or fills. All offsets and counts are in elements.
 *
 * <p>A buffer copies nothing and is cheap to make. The view is immutable and safe to share between
 * threads. Until an operation's request has ended, do not change memory that it reads, and do not
 * touch memory that it fills.
 *
 * <p>The rows of a two-dimensional array may have any lengths, and a view keeps the rows that the
 * array has when the view is made. A view of a {@code java.nio} buffer covers the elements between
 * its position and its limit at that time. Elements of more than one byte must be in {@code
 * ByteOrder.nativeOrder()}; see {@link #of(ByteBuffer, ElementType)}.
 *
 * <p>Views compose, and sender and receiver need not use the same layout:
 *
 * {@snippet :
 * Buffer matrix = Buffer.of(new double[rows * columns]);
 * Buffer secondRow = matrix.slice(columns, columns);
 * Buffer secondColumn = matrix.strided(1, rows, 1, columns);
 * }
 */
public sealed class Buffer permits RegisteredBuffer {
  private static final Buffer EMPTY = new Buffer(Contiguous.EMPTY);

  final Span span;
  final boolean untyped;

  Buffer(Span span) {
    this(span, false);
  }

  private Buffer(Span span, boolean untyped) {
    this.span = span;
    this.untyped = untyped;
  }

  /** {@return a buffer without elements, for a rank that has nothing to give or take} */
  public static Buffer empty() {
    return EMPTY;
  }

  /** {@return a view of a whole array, as {@link ElementType#BYTE} elements} */
  public static Buffer of(byte[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.BYTE));
  }

  /** {@return a view of a whole array, as {@link ElementType#SHORT} elements} */
  public static Buffer of(short[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.SHORT));
  }

  /** {@return a view of a whole array, as {@link ElementType#INT} elements} */
  public static Buffer of(int[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.INT));
  }

  /** {@return a view of a whole array, as {@link ElementType#LONG} elements} */
  public static Buffer of(long[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.LONG));
  }

  /** {@return a view of a whole array, as {@link ElementType#FLOAT} elements} */
  public static Buffer of(float[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.FLOAT));
  }

  /** {@return a view of a whole array, as {@link ElementType#DOUBLE} elements} */
  public static Buffer of(double[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.DOUBLE));
  }

  /**
   * {@return a view of a whole array, as 16-bit elements of the given type}
   *
   * @param array the elements' bits, which are not copied
   * @param type {@code FLOAT16}, {@code BFLOAT16} or {@code SHORT}
   * @throws IllegalArgumentException if the type is not 16 bits wide
   */
  public static Buffer of(short[] array, ElementType type) {
    if (Objects.requireNonNull(type, "type must not be null").bytes() != Short.BYTES) {
      throw new IllegalArgumentException(
          "A short[] holds SHORT, FLOAT16 or BFLOAT16 elements, not " + type);
    }
    return new Buffer(
        Contiguous.of(array, Objects.requireNonNull(array, "array must not be null").length, type));
  }

  /**
   * {@return a view of the bytes between a byte buffer's position and its limit} Both are captured
   * now: changing them later does not affect the view, and no operation changes them.
   *
   * @param bytes a heap, direct or mapped buffer; a read-only one cannot be a destination
   * @throws IllegalArgumentException if its memory belongs to a confined or closed arena
   */
  public static Buffer of(ByteBuffer bytes) {
    return of(
        MemorySegment.ofBuffer(Objects.requireNonNull(bytes, "bytes must not be null")),
        ElementType.BYTE);
  }

  /**
   * {@return a view of the bytes between a byte buffer's position and its limit, as elements of a
   * type}
   *
   * @param bytes as for {@link #of(ByteBuffer)}
   * @throws IllegalArgumentException if the buffer's order is not {@code ByteOrder.nativeOrder()},
   *     or it does not hold a whole number of elements
   */
  public static Buffer of(ByteBuffer bytes, ElementType type) {
    return new Buffer(
        Views.ofNio(bytes, Objects.requireNonNull(bytes, "bytes must not be null").order(), type));
  }

  /**
   * {@return a view of a whole array, as {@link ElementType#SHORT} elements} Reductions take them
   * as signed.
   */
  public static Buffer of(char[] array) {
    return new Buffer(
        Contiguous.of(
            array,
            Objects.requireNonNull(array, "array must not be null").length,
            ElementType.SHORT));
  }

  /**
   * {@return a view of a whole array, as {@link ElementType#BYTE} elements} True is sent as 1, and
   * any byte but 0 is received as true.
   */
  public static Buffer of(boolean[] array) {
    return new Buffer(
        new Booleans(array, 0, Objects.requireNonNull(array, "array must not be null").length));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#BYTE} elements} */
  public static Buffer of(byte[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.BYTE));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#SHORT} elements} */
  public static Buffer of(short[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.SHORT));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#SHORT} elements} */
  public static Buffer of(char[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.SHORT));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#INT} elements} */
  public static Buffer of(int[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.INT));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#LONG} elements} */
  public static Buffer of(long[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.LONG));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#FLOAT} elements} */
  public static Buffer of(float[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.FLOAT));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#DOUBLE} elements} */
  public static Buffer of(double[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.DOUBLE));
  }

  /** {@return a view of the rows, end to end, as {@link ElementType#BYTE} elements} */
  public static Buffer of(boolean[][] rows) {
    return new Buffer(Views.ofRows(rows, ElementType.BYTE));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#SHORT}} */
  public static Buffer of(ShortBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.SHORT));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#SHORT}} */
  public static Buffer of(CharBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.SHORT));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#INT}} */
  public static Buffer of(IntBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.INT));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#LONG}} */
  public static Buffer of(LongBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.LONG));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#FLOAT}} */
  public static Buffer of(FloatBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.FLOAT));
  }

  /** {@return a view of the remaining elements, as {@link ElementType#DOUBLE}} */
  public static Buffer of(DoubleBuffer elements) {
    return new Buffer(
        Views.ofNio(
            elements,
            Objects.requireNonNull(elements, "elements must not be null").order(),
            ElementType.DOUBLE));
  }

  /**
   * {@return a view of several buffers, end to end} With slices of one array it gives displacements
   * and indexed layouts. The parts may overlap only in a buffer that is just read.
   *
   * @param parts of one type; an empty buffer fits any
   * @throws IllegalArgumentException if their types differ
   */
  public static Buffer concat(List<Buffer> parts) {
    return new Buffer(Views.concat(spansOf(parts, "parts")));
  }

  /**
   * {@return a view of a whole segment} Its arena must stay open while operations use it.
   *
   * @param segment heap or native memory of any size and alignment; a read-only one cannot be a
   *     destination
   * @throws IllegalArgumentException if the segment belongs to a confined or closed arena, or does
   *     not hold a whole number of elements
   */
  public static Buffer of(MemorySegment segment, ElementType type) {
    return new Buffer(Views.ofSegment(segment, type));
  }

  /**
   * {@return a view of consecutive elements of this buffer}
   *
   * @param offset the index of the first element
   * @param count the number of elements
   * @throws IllegalArgumentException if the range is not within this buffer
   */
  public Buffer slice(long offset, long count) {
    if (offset < 0 || count < 0 || count > count() - offset) {
      throw new IllegalArgumentException(
          "A slice of %s elements at offset %s does not fit a buffer of %s elements"
              .formatted(count, offset, count()));
    }
    return new Buffer(span.elements(offset, count));
  }

  /**
   * {@return a view of evenly spaced blocks of this buffer} It has {@code blocks * blockLength}
   * elements, and may be sliced or strided again. This is a box of a three-dimensional grid:
   *
   * {@snippet :
   * Buffer slabs = grid.strided((z * ny + y) * nx, depth, height * nx, ny * nx);
   * Buffer box = slabs.strided(x, depth * height, width, nx);
   * }
   *
   * @param offset the index of the first block's first element
   * @param blocks the number of blocks
   * @param blockLength the number of elements in each block
   * @param stride the distance from the start of one block to the start of the next
   * @throws IllegalArgumentException if an argument is negative, or the blocks overlap or are not
   *     all within this buffer
   */
  public Buffer strided(long offset, long blocks, long blockLength, long stride) {
    if ((offset | blocks | blockLength | stride) < 0) {
      throw badStrides(offset, blocks, blockLength, stride, "no argument may be negative");
    }
    if (blocks > 1 && stride < blockLength) {
      throw badStrides(
          offset,
          blocks,
          blockLength,
          stride,
          "they overlap, as the stride is less than their length");
    }
    long room = count() - offset;
    boolean empty = blocks == 0 || blockLength == 0;
    // Dividing, where multiplying could overflow.
    if (room < 0
        || (!empty
            && (blockLength > room
                || (blocks > 1 && blocks - 1 > (room - blockLength) / stride)))) {
      throw badStrides(
          offset,
          blocks,
          blockLength,
          stride,
          "they do not fit a buffer of " + count() + " elements");
    }
    if (empty) {
      return slice(offset, 0);
    }
    int width = span.type().bytes();
    return new Buffer(span.strided(offset * width, blocks, blockLength * width, stride * width));
  }

  /**
   * {@return a view of the same memory as {@link ElementType#BYTE} elements, whose message is not
   * checked for its type} What is sent from it fits a receive of any type, and it receives a
   * message of any type. That suits data that a program has packed itself. Collectives, and views
   * that are made from it, treat it as plain bytes.
   */
  public Buffer untyped() {
    return new Buffer(span.as(ElementType.BYTE), true);
  }

  /**
   * {@return a view of these {@code FLOAT} elements that travels in half the bytes} They are
   * rounded to nearest as they leave, and a receive or a collective fills the view with floats
   * again. A message has the type {@code wire}. In a collective, all buffers must be sent as the
   * same type.
   *
   * <p>Reductions compute in {@code float}, and round a partial result only where it travels or
   * waits in the library's memory. After an allreduce, an allgather or a broadcast all ranks have
   * the same bits, so the root of a broadcast has its own elements rounded too, unless they are
   * read-only.
   *
   * @param wire {@code BFLOAT16} or {@code FLOAT16}; or {@code FLOAT}, for full precision again
   * @throws IllegalArgumentException for any other type, or if the elements are not floats
   */
  public Buffer sentAs(ElementType wire) {
    boolean narrows = required(wire, "wire") == ElementType.BFLOAT16 || wire == ElementType.FLOAT16;
    if (type() != ElementType.FLOAT || !(narrows || wire == ElementType.FLOAT)) {
      throw new IllegalArgumentException(
          "Only FLOAT elements can be sent as another type, which is BFLOAT16 or FLOAT16, so %s cannot be sent as %s"
              .formatted(this, wire));
    }
    return new Buffer(narrows ? new Narrowed(span.held(), wire) : span.held());
  }

  /** {@return the number of elements, not counting the gaps of a strided buffer} */
  public long count() {
    return span.count();
  }

  /** {@return the type of the elements} */
  public ElementType type() {
    return span.held().type();
  }

  /** {@return the type that the elements travel as, which only {@link #sentAs} makes another} */
  public ElementType wireType() {
    return span.type();
  }

  /**
   * {@return the memory that this buffer views}
   *
   * @throws IllegalStateException if the buffer is strided or has several parts, as a segment
   *     cannot have gaps, or if it views booleans
   */
  public MemorySegment segment() {
    if (span.held() instanceof Contiguous memory) {
      return memory.segment();
    }
    throw new IllegalStateException(
        span instanceof Booleans
            ? "A boolean[] cannot be viewed as a MemorySegment. Use the array itself"
            : "A strided or concatenated buffer has gaps, so it has no segment. Use what it was made from");
  }

  @Override
  public String toString() {
    return span.describe();
  }

  /** The name is that of the argument. */
  static Span spanOf(Buffer buffer, String name) {
    return required(buffer, name).span;
  }

  static List<Span> spansOf(List<Buffer> buffers, String name) {
    List<Span> spans = new ArrayList<>(required(buffers, name).size());
    for (Buffer buffer : buffers) {
      spans.add(spanOf(buffer, "an element of " + name));
    }
    return spans;
  }

  private static IllegalArgumentException badStrides(
      long offset, long blocks, long blockLength, long stride, String reason) {
    return new IllegalArgumentException(
        "Cannot take %s blocks of %s elements with stride %s at offset %s: %s"
            .formatted(blocks, blockLength, stride, offset, reason));
  }

  private static <T> T required(@Nullable T argument, String name) {
    if (argument == null) {
      throw new NullPointerException(name + " must not be null");
    }
    return argument;
  }
}
