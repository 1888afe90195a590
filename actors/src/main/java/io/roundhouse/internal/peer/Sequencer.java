package io.roundhouse.internal.peer;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Frames;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts one peer's numbered frames in order, whichever rails they come on, and drops duplicates. */
public final class Sequencer {
  /** A copy of a frame that came before its turn. */
  public record Early(int rail, FrameMemory frame) {}

  private final Map<Long, Early> early = new HashMap<>(0);
  private long expected;

  public Sequencer(long first) {
    expected = first;
  }

  public long expected() {
    return expected;
  }

  /** For a frame whose turn it is not. */
  public void keep(int rail, FrameMemory ring, int frame, int length) {
    long sequence = Frames.sequence(ring, frame);
    if (sequence > expected) {
      early.put(sequence, new Early(rail, ring.copy(frame, length)));
    }
  }

  /** Counts the expected frame as read, and returns the next if that has been kept. */
  public @Nullable Early advance() {
    expected++;
    return early.isEmpty() ? null : early.remove(expected);
  }
}
