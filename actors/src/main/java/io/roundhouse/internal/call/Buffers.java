package io.roundhouse.internal.call;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.schedules.Counts;
import java.util.List;
import java.util.Objects;

/** Checks on the buffers of a call. */
public final class Buffers {
  private Buffers() {}

  public static void requireWritable(Span buffer) {
    if (buffer.isReadOnly() && buffer.bytes() > 0) {
      throw new IllegalArgumentException(
          "Cannot receive into a read-only buffer: " + buffer.describe());
    }
    if (buffer.held() instanceof Joined parts && parts.overlapsItself()) {
      throw new IllegalArgumentException(
          "Cannot receive into a buffer whose parts overlap: " + buffer.describe());
    }
  }

  /** The type of both. An empty buffer fits any. */
  static ElementType commonType(Span send, Span receive) {
    if (Span.haveSameType(send, receive)) {
      return send.type();
    }
    if (send.count() > 0 && receive.count() > 0) {
      throw new IllegalArgumentException(
          "The buffers must have the same type, but send is %s and receive is %s"
              .formatted(send.describe(), receive.describe()));
    }
    return send.count() > 0 || (receive.count() == 0 && receive.type() == ElementType.BYTE)
        ? send.type()
        : receive.type();
  }

  /** Whether the two are the same memory. Any other overlap is an error; empty ones have none. */
  public static boolean isInPlace(Span send, Span receive) {
    if (send.bytes() > 0 && Span.same(send, receive)) {
      return true;
    }
    if (Span.overlap(send, receive)) {
      throw new IllegalArgumentException(
          "The send and receive buffers overlap: pass the same memory, or disjoint memory");
    }
    return false;
  }

  public static void requireDisjoint(Span send, Span receive) {
    if (Span.overlap(send, receive)) {
      throw overlapWithoutInPlaceForm();
    }
  }

  /** No receive buffer may overlap any other buffer. */
  public static void requireDisjoint(List<Span> send, List<Span> receive) {
    Span targets = Joined.of(receive);
    if ((targets instanceof Joined parts && parts.overlapsItself())
        || Span.overlap(Joined.of(send), targets)) {
      throw overlapWithoutInPlaceForm();
    }
  }

  private static IllegalArgumentException overlapWithoutInPlaceForm() {
    return new IllegalArgumentException(
        "A receive buffer overlaps another buffer, and this operation has no in-place form");
  }

  public static void requireCount(String role, Span buffer, long count) {
    if (buffer.count() != count) {
      throw new IllegalArgumentException(
          "The %s buffer must have %d elements here, but it is %s"
              .formatted(role, count, buffer.describe()));
    }
  }

  /** The elements in each of the equal blocks that make up a buffer. */
  static long blockCount(String role, Span buffer, int blocks) {
    long count = blocks == 0 ? 0 : buffer.count() / blocks;
    if (count * blocks != buffer.count()) {
      throw new IllegalArgumentException(
          "The %s buffer must hold %d equal blocks, but it is %s"
              .formatted(role, blocks, buffer.describe()));
    }
    return count;
  }

  /** Copies the counts of the blocks that make up a buffer. */
  static Counts counts(String role, Span buffer, long[] counts, int blocks) {
    requireLength(
        role + " counts", Objects.requireNonNull(counts, "counts must not be null").length, blocks);
    Counts copy = Counts.of(counts);
    requireCount(role, buffer, copy.total());
    return copy;
  }

  static Counts bytesOf(String role, List<Span> buffers, int blocks) {
    requireLength(role + " buffers", buffers.size(), blocks);
    return Counts.of(buffers.stream().mapToLong(Span::bytes).toArray());
  }

  public static void requireLength(String what, int length, int expected) {
    if (length != expected) {
      throw new IllegalArgumentException(
          "There must be %d %s, not %d".formatted(expected, what, length));
    }
  }
}
