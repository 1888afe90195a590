package io.roundhouse.internal.memory;

/**
 * Exact answers to whether spans share memory. Addresses rise with offsets in every span that is
 * not joined, so two such spans can be walked side by side, one gapless run at a time.
 */
final class Aliasing {
  private Aliasing() {}

  static boolean same(Span a, Span b) {
    if (a instanceof Narrowed || b instanceof Narrowed) {
      return same(a.held(), b.held());
    }
    long bytes = a.bytes();
    if (bytes != b.bytes()) {
      return false;
    }
    // Segments are equal when they start at the same place, and spans when their shapes match too.
    if (bytes == 0 || a.equals(b)) {
      return true;
    }
    if (a instanceof Joined joined) {
      return joined.isSameAs(b);
    }
    if (b instanceof Joined joined) {
      return joined.isSameAs(a);
    }
    if (!rootsIntersect(a, b)) {
      return false;
    }
    for (long at = 0; at < bytes; at += Math.min(run(a, at), run(b, at))) {
      if (address(a, at) != address(b, at)) {
        return false;
      }
    }
    return true;
  }

  static boolean overlap(Span a, Span b) {
    if (a instanceof Narrowed || b instanceof Narrowed) {
      return overlap(a.held(), b.held());
    }
    if (a.bytes() == 0 || b.bytes() == 0) {
      return false;
    }
    if (a instanceof Joined joined) {
      return joined.overlaps(b);
    }
    if (b instanceof Joined joined) {
      return joined.overlaps(a);
    }
    if (!rootsIntersect(a, b)) {
      return false;
    }
    if (a instanceof Strided first && b instanceof Strided second && sideBySide(first, second)) {
      return false;
    }
    long inA = 0;
    while (inA < a.bytes()) {
      long start = address(a, inA);
      long inB = bytesBefore(b, start);
      if (inB == b.bytes()) {
        return false;
      }
      long next = address(b, inB);
      if (next < start + run(a, inA)) {
        return true;
      }
      inA = bytesBefore(a, next);
    }
    return false;
  }

  /** Recognises distinct columns of one matrix without walking its rows. */
  private static boolean sideBySide(Strided a, Strided b) {
    if (a.stride() != b.stride()
        || !(a.parent() instanceof Contiguous first)
        || !(b.parent() instanceof Contiguous second)) {
      return false;
    }
    long shift = Math.floorMod(second.address() - first.address(), a.stride());
    return shift >= a.blockBytes() && shift + b.blockBytes() <= a.stride();
  }

  private static boolean rootsIntersect(Span a, Span b) {
    return root(a) instanceof Contiguous first
        ? root(b) instanceof Contiguous second && first.intersects(second)
        : root(b) instanceof Booleans flags && flags.intersects((Booleans) root(a));
  }

  /** The memory without gaps that a span lies in. */
  static Span root(Span span) {
    return span instanceof Strided strided ? root(strided.parent()) : span;
  }

  static long address(Span span, long offset) {
    return span instanceof Strided strided
        ? address(strided.parent(), strided.parentOffset(offset))
        : (span instanceof Booleans flags ? flags.first() : ((Contiguous) span).address()) + offset;
  }

  /** How many bytes from {@code offset} on are sure to have no gap. */
  static long run(Span span, long offset) {
    long rest = span.bytes() - offset;
    if (span instanceof Strided strided) {
      long inParent = run(strided.parent(), strided.parentOffset(offset));
      return Math.min(rest, Math.min(strided.restOfBlock(offset), inParent));
    }
    return rest;
  }

  private static long bytesBefore(Span span, long address) {
    return span instanceof Strided strided
        ? strided.bytesBefore(bytesBefore(strided.parent(), address))
        : Math.clamp(address - address(span, 0), 0, span.bytes());
  }
}
