package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Native staging memory for one chunk, aligned to 64 bytes. */
public final class Slot {
  /** The start of a chunk, which always lies in its slot. */
  public static final int HEAD_BYTES = 64;

  /** For less, a copy is cheaper than the further system calls of a {@link #divert diversion}. */
  public static final int LEAST_DIVERTED_BYTES = 64 << 10;

  private final int index;
  private final MemorySegment own;
  private @Nullable MemorySegment diversion;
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

  /**
   * Has a link that {@linkplain Link#reachesArrays reaches arrays} send all that follows the head
   * from this part of a heap array, or receive it there. Null ends that, also in the middle of a
   * chunk, and so does the slot's release.
   */
  public void divert(@Nullable MemorySegment array) {
    diversion = array;
  }

  public @Nullable MemorySegment diversion() {
    return diversion;
  }

  void onRelease() {
    diversion = null;
    if (standIn != null) {
      giveBack.accept(standIn);
      standIn = null;
    }
  }
}
