package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Frames;
import java.lang.foreign.MemorySegment;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Puts one peer's numbered frames in order, whichever rails they come on, and drops duplicates. */
final class Sequencer {
  private final Long2ObjectHashMap<MemorySegment> early = new Long2ObjectHashMap<>();
  private long expected;

  Sequencer(long first) {
    expected = first;
  }

  /** Whether it is this frame's turn. One that is early is copied, to free its ring. */
  boolean admit(MemorySegment ring, long frame, int length) {
    long sequence = Frames.sequence(ring, frame);
    if (sequence == expected) {
      expected++;
      return true;
    }
    if (sequence > expected) {
      early.put(sequence, Payloads.copyOf(ring, frame, length));
    }
    return false;
  }

  long expected() {
    return expected;
  }

  boolean hasEarly() {
    return !early.isEmpty();
  }

  /** The early frame whose turn has come, if any. */
  @Nullable MemorySegment next() {
    MemorySegment frame = early.isEmpty() ? null : early.remove(expected);
    if (frame != null) {
      expected++;
    }
    return frame;
  }
}
