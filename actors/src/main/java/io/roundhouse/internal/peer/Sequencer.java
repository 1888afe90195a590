package io.roundhouse.internal.peer;

import io.roundhouse.internal.rail.Arrival;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** Puts one peer's numbered frames in order, whichever rails they come on, and drops duplicates. */
public final class Sequencer {
  /** The frames that came before their turn, but for {@link #inPlace}. */
  private final Long2ObjectHashMap<Arrival> copies = new Long2ObjectHashMap<>();

  /** A link's blocks and frames often pass each other, so one may wait where it lies. */
  private @Nullable Arrival inPlace;

  private long inPlaceSequence;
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

  /** The kept frame whose turn has come, if any. It asks for no release. */
  public @Nullable Arrival next() {
    Arrival frame;
    if (inPlace != null && inPlaceSequence == expected) {
      frame = inPlace;
      inPlace = null;
    } else {
      frame = copies.isEmpty() ? null : copies.remove(expected);
    }
    if (frame != null) {
      expected++;
    }
    return frame;
  }

  /** Call it before any of the peer's rings is released. */
  public void vacateRings() {
    if (inPlace != null) {
      copies.put(inPlaceSequence, inPlace.copy());
      inPlace = null;
    }
  }

  private void keep(long sequence, Arrival frame) {
    if (sequence < expected || (inPlace != null && inPlaceSequence == sequence)) {
      return;
    }
    if (inPlace == null && copies.isEmpty() && frame.release() == Arrival.NO_RELEASE) {
      inPlace = frame;
      inPlaceSequence = sequence;
    } else {
      copies.put(sequence, frame.copy());
    }
  }
}
