package io.roundhouse;

import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.schedules.Counts;
import java.util.List;
import java.util.Objects;

/** Checks on the buffers of a call. */
final class Buffers {
  private Buffers() {}

  static void requirePresent(Object send, Object receive) {
    Objects.requireNonNull(send, "send");
    Objects.requireNonNull(receive, "receive");
  }

  static void requireWritable(Buffer buffer) {
    if (buffer.span().isReadOnly() && buffer.span().bytes() > 0) {
      throw new IllegalArgumentException("Cannot receive into a read-only buffer: " + buffer);
    }
    if (buffer.span() instanceof Joined parts && parts.overlapsItself()) {
      throw new IllegalArgumentException(
          "Cannot receive into a buffer whose parts overlap: " + buffer);
    }
  }

  /** The type of both. An empty buffer fits any. */
  static ElementType commonType(Buffer send, Buffer receive) {
    if (send.type() == receive.type()) {
      return send.type();
    }
    if (send.count() > 0 && receive.count() > 0) {
      throw new IllegalArgumentException(
          "The buffers must have the same type, but send is %s and receive is %s"
              .formatted(send, receive));
    }
    return send.count() > 0 || (receive.count() == 0 && receive.type() == ElementType.BYTE)
        ? send.type()
        : receive.type();
  }

  /** Whether the two are the same memory. Any other overlap is an error; empty ones have none. */
  static boolean isInPlace(Buffer send, Buffer receive) {
    requirePresent(send, receive);
    if (send.span().bytes() > 0 && Span.same(send.span(), receive.span())) {
      return true;
    }
    if (Span.overlap(send.span(), receive.span())) {
      throw new IllegalArgumentException(
          "The send and receive buffers overlap: pass the same memory, or disjoint memory");
    }
    return false;
  }

  static void requireDisjoint(Buffer send, Buffer receive) {
    requirePresent(send, receive);
    if (Span.overlap(send.span(), receive.span())) {
      throw overlapWithoutInPlaceForm();
    }
  }

  /** No receive buffer may overlap any other buffer. */
  static void requireDisjoint(List<Buffer> send, List<Buffer> receive) {
    requirePresent(send, receive);
    Span targets = Joined.of(receive.stream().map(Buffer::span).toList());
    if ((targets instanceof Joined parts && parts.overlapsItself())
        || Span.overlap(Joined.of(send.stream().map(Buffer::span).toList()), targets)) {
      throw overlapWithoutInPlaceForm();
    }
  }

  private static IllegalArgumentException overlapWithoutInPlaceForm() {
    return new IllegalArgumentException(
        "A receive buffer overlaps another buffer, and this operation has no in-place form");
  }

  static void requireCount(String role, Buffer buffer, long count) {
    if (buffer.count() != count) {
      throw new IllegalArgumentException(
          "The %s buffer must have %d elements here, but it is %s".formatted(role, count, buffer));
    }
  }

  /** The elements in each of the equal blocks that make up a buffer. */
  static long blockCount(String role, Buffer buffer, int blocks) {
    long count = blocks == 0 ? 0 : buffer.count() / blocks;
    if (count * blocks != buffer.count()) {
      throw new IllegalArgumentException(
          "The %s buffer must hold %d equal blocks, but it is %s".formatted(role, blocks, buffer));
    }
    return count;
  }

  /** Copies the counts of the blocks that make up a buffer. */
  static Counts counts(String role, Buffer buffer, long[] counts, int blocks) {
    requireLength(role + " counts", Objects.requireNonNull(counts, "counts").length, blocks);
    Counts copy = Counts.of(counts);
    requireCount(role, buffer, copy.total());
    return copy;
  }

  static Counts bytesOf(String role, List<Buffer> buffers, int blocks) {
    requireLength(role + " buffers", Objects.requireNonNull(buffers, role).size(), blocks);
    buffers.forEach(buffer -> Objects.requireNonNull(buffer, role));
    return Counts.of(buffers.stream().mapToLong(buffer -> buffer.span().bytes()).toArray());
  }

  static void requireLength(String what, int length, int expected) {
    if (length != expected) {
      throw new IllegalArgumentException(
          "There must be %d %s, not %d".formatted(expected, what, length));
    }
  }
}
