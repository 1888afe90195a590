package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * What one region of one rank holds, as the longest possible pieces. They lie on two stacks either
 * side of a cursor, nearest on top, since a step mostly works next to the one before.
 */
final class Contents {
  private final Deque<Piece> before = new ArrayDeque<>();
  private final Deque<Piece> after = new ArrayDeque<>();

  /** The contents of a range, with positions counted from the range's start. */
  List<Piece> read(Range range) {
    var contents = new ArrayList<Piece>(1);
    long end = range.offset() + range.count();
    for (long position = range.offset(); position < end; ) {
      seek(position);
      Piece piece = after.peek();
      if (piece == null || piece.start() > position) {
        throw new InvalidScheduleException(
            "unit %d of %s has not been written".formatted(position, range.region()));
      }
      contents.add(piece.clip(position, end).shift(-range.offset()));
      position = piece.end();
    }
    return contents;
  }

  void write(long offset, List<Piece> contents) {
    for (Piece piece : contents) {
      erase(offset + piece.start(), offset + piece.end());
      append(piece.shift(offset));
      if (!after.isEmpty()) {
        append(after.pop());
      }
    }
  }

  /** Leaves the cursor in the hole that it makes. */
  private void erase(long start, long end) {
    seek(start);
    while (!after.isEmpty() && after.element().start() < end) {
      Piece old = after.pop();
      if (old.start() < start) {
        before.push(old.clip(old.start(), start));
      }
      if (old.end() > end) {
        after.push(old.clip(end, old.end()));
      }
    }
  }

  private void append(Piece piece) {
    if (!before.isEmpty() && before.element().continuesAs(piece)) {
      Piece first = before.pop();
      before.push(new Piece(first.start(), piece.end(), first.term(), first.firstUnit()));
    } else {
      before.push(piece);
    }
  }

  /** Puts the cursor before the first piece that ends after a position. */
  private void seek(long position) {
    while (!before.isEmpty() && before.element().end() > position) {
      after.push(before.pop());
    }
    while (!after.isEmpty() && after.element().end() <= position) {
      before.push(after.pop());
    }
  }
}
