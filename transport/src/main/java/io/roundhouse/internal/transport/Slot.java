package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Native staging memory for one chunk, aligned to 64 bytes. */
public final class Slot {
  private final int index;
  private final MemorySegment own;
  private @Nullable Slot standIn;
  private Consumer<Slot> giveBack = _ -> {};

  public Slot(int index, MemorySegment memory) {
    this.index = index;
    own = memory;
  }

  public int index() {
    return index;
  }

  /** Ask again once a chunk has arrived, for it may lie in a stand-in. */
  public MemorySegment memory() {
    return standIn == null ? own : standIn.own;
  }

  /** Shows another slot's memory until this one is released, and then gives that back. */
  public void useStandIn(Slot other, Consumer<Slot> onRelease) {
    standIn = other;
    giveBack = onRelease;
  }

  void onRelease() {
    if (standIn != null) {
      giveBack.accept(standIn);
      standIn = null;
    }
  }
}
