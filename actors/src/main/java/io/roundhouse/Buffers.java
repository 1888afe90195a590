package io.roundhouse;

import io.roundhouse.internal.memory.Span;

/** Checks on the buffers of a call. */
final class Buffers {
  private Buffers() {}

  static void requireWritable(Buffer buffer) {
    if (buffer.span().isReadOnly() && buffer.span().bytes() > 0) {
      throw new IllegalArgumentException("Cannot receive into a read-only buffer: " + buffer);
    }
  }

  /** Checks a pair of buffers of equal type and count, and returns whether they are the same. */
  static boolean isInPlace(Buffer send, Buffer receive) {
    requireWritable(receive);
    if (send.type() != receive.type() || send.span().bytes() != receive.span().bytes()) {
      throw new IllegalArgumentException(
          "The buffers must have the same type and count, but send is %s and receive is %s"
              .formatted(send, receive));
    }
    if (Span.same(send.span(), receive.span())) {
      return true;
    }
    if (Span.overlap(send.span(), receive.span())) {
      throw new IllegalArgumentException(
          "The send and receive buffers overlap: pass the same memory, or disjoint memory");
    }
    return false;
  }
}
