package io.roundhouse.internal.peer;

import io.roundhouse.internal.rail.Arrival;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Puts one peer's numbered frames in order, whichever rails they come on, and drops duplicates. */
public final class Sequencer {
  /**
   * The frames that came before their turn. A link's blocks and frames often pass each other, so
   * they stay where they lie for as long as they may.
   */
  private final Long2ObjectHashMap<Arrival> inPlace = new Long2ObjectHashMap<>();

  private final Long2ObjectHashMap<Arrival> copied = new Long2ObjectHashMap<>();
  private int waiting;
  private long expected;

  public Sequencer(long first) {
    expected = first;
  }

  /** Returns whether it is this frame's turn. One whose turn is still to come is kept. */
  public boolean admit(long sequence, Arrival frame) {
    if (sequence == expected) {
      expected++;
      return true;
    }
    keep(sequence, frame);
    return false;
  }

  public long expected() {
    return expected;
  }

  public boolean hasWaiting() {
    return waiting > 0;
  }

  /** The kept frame whose turn has come, if any. It asks for no release. */
  public @Nullable Arrival next() {
    Arrival frame = inPlace.remove(expected);
    frame = frame != null ? frame : copied.remove(expected);
    if (frame != null) {
      expected++;
      waiting--;
    }
    return frame;
  }

  /** Call it before any of the peer's rings is released. */
  public void vacateRings() {
    if (!inPlace.isEmpty()) {
      inPlace.forEach((sequence, frame) -> copied.put(sequence, frame.copy()));
      inPlace.clear();
    }
  }

  private void keep(long sequence, Arrival frame) {
    if (sequence < expected || inPlace.containsKey(sequence) || copied.containsKey(sequence)) {
      return;
    }
    waiting++;
    if (frame.release() == Arrival.NO_RELEASE) {
      inPlace.put(sequence, frame);
    } else {
      copied.put(sequence, frame.copy());
    }
  }
}
