package io.roundhouse.internal.memory;

import io.roundhouse.ElementType;
import io.roundhouse.internal.transport.FrameMemory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A user's elements, seen as a run of packed bytes. Offsets and lengths are in bytes of that run,
 * and may fall anywhere in a block. A span is immutable.
 */
public sealed interface Span permits Contiguous, Strided, Joined, Booleans, Borrowed, Narrowed {
  /** Takes the share of a range that lies in one part. */
  interface PieceAction {
    /** {@code done} is how much of the range came before. */
    void accept(Span part, long offsetInPart, long done, long length);
  }

  /** The packed size. */
  long bytes();

  ElementType type();

  /** Its elements as the program holds them, if they travel as another type. */
  default Span held() {
    return this;
  }

  /** The same memory as elements of another type. */
  Span as(ElementType type);

  default long count() {
    return bytes() >> Integer.numberOfTrailingZeros(type().bytes());
  }

  /** A slice, counted in elements. */
  default Span elements(long first, long count) {
    return slice(first * type().bytes(), count * type().bytes());
  }

  /** The memory that it is part of, if it has no gaps and devices can reach it. */
  default @Nullable RegisteredMemory registered() {
    return null;
  }

  /** A part of it, if that lies in one piece in a heap array. */
  default @Nullable MemorySegment inArray(long offset, long length) {
    return null;
  }

  /** As a buffer's {@code toString}. */
  default String describe() {
    return "Buffer["
        + count()
        + " "
        + type()
        + (this instanceof Strided ? ", strided]" : this instanceof Joined ? ", in parts]" : "]");
  }

  boolean isReadOnly();

  /** False once its arena is closed, after which other memory may take its address. */
  boolean isAlive();

  /** Packs part of this span into {@code target}. */
  void read(long offset, MemorySegment target, long targetOffset, long length);

  /** Unpacks part of {@code source} into this span. */
  void write(long offset, MemorySegment source, long sourceOffset, long length);

  /** Packs part of this span into a frame. */
  default void read(long offset, FrameMemory ring, int at, int length) {
    read(offset, ring.segment(), at, length);
  }

  /** Unpacks a frame's payload into this span. */
  default void write(long offset, FrameMemory ring, int at, int length) {
    write(offset, ring.segment(), at, length);
  }

  Span slice(long offset, long length);

  /** Splits a range among the parts of a joined span. Any other span is its own only part. */
  default void forEachPiece(long offset, long length, PieceAction action) {
    action.accept(this, offset, 0, length);
  }

  /** Equal blocks of this span whose starts are {@code stride >= blockBytes} apart. */
  default Span strided(long offset, long blocks, long blockBytes, long stride) {
    if (blocks <= 1 || blockBytes == 0 || blockBytes == stride) {
      return slice(offset, blocks * blockBytes);
    }
    Span extent = slice(offset, (blocks - 1) * stride + blockBytes);
    return new Strided(extent, blockBytes, stride, 0, blocks * blockBytes);
  }

  static Span of(MemorySegment segment) {
    return new Contiguous(segment, ElementType.BYTE, null);
  }

  /** Copies between two ranges that are the same or disjoint. */
  static void copy(Span source, long sourceOffset, Span target, long targetOffset, long length) {
    if (source instanceof Contiguous from) {
      if (!(target instanceof Contiguous to
          && from.copyElements(sourceOffset, to, targetOffset, length))) {
        target.write(targetOffset, from.segment(), sourceOffset, length);
      }
    } else if (source instanceof Borrowed lent) {
      lent.use(data -> copy(data, sourceOffset, target, targetOffset, length));
    } else if (target instanceof Contiguous to) {
      source.read(sourceOffset, to.segment(), targetOffset, length);
    } else if (source instanceof Joined) {
      source.forEachPiece(
          sourceOffset,
          length,
          (part, at, done, bytes) -> copy(part, at, target, targetOffset + done, bytes));
    } else if (target instanceof Joined) {
      target.forEachPiece(
          targetOffset,
          length,
          (part, at, done, bytes) -> copy(source, sourceOffset + done, part, at, bytes));
    } else {
      Objects.checkFromIndexSize(sourceOffset, length, source.bytes());
      Objects.checkFromIndexSize(targetOffset, length, target.bytes());
      if (source instanceof Strided from && target instanceof Strided to) {
        from.copyTo(sourceOffset, to, targetOffset, length);
      } else {
        Workspace.current().copy(source, sourceOffset, target, targetOffset, length);
      }
    }
  }

  /** Whether both are held as the same type, and travel as the same. */
  static boolean haveSameType(Span a, Span b) {
    return a.type() == b.type() && a.held().type() == b.held().type();
  }

  /** Whether both cover exactly the same bytes, however they were built. Empty spans do. */
  static boolean same(Span a, Span b) {
    return Aliasing.same(a, b);
  }

  /** Whether any byte is in both. Spans that only interleave do not overlap. */
  static boolean overlap(Span a, Span b) {
    return Aliasing.overlap(a, b);
  }
}
