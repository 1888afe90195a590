package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Equal slots cut from one segment. The last released goes out first, while it is still cached. */
public final class SlotPool {
  private final Slot[] slots;
  private final boolean[] taken;
  private final int[] free;
  private int freeCount;

  public SlotPool(MemorySegment memory, int slotBytes) {
    int count = Math.toIntExact(memory.byteSize() / slotBytes);
    slots = new Slot[count];
    taken = new boolean[count];
    free = new int[count];
    for (int index = count - 1; index >= 0; index--) {
      slots[index] = new Slot(index, memory.asSlice((long) index * slotBytes, slotBytes));
      free[freeCount++] = index;
    }
  }

  public int size() {
    return slots.length;
  }

  public Slot get(int index) {
    return slots[index];
  }

  public boolean anyFree() {
    return freeCount > 0;
  }

  public boolean anyTaken() {
    return freeCount < slots.length;
  }

  /** Takes a slot, or returns null if all are taken. */
  public @Nullable Slot acquire() {
    if (freeCount == 0) {
      return null;
    }
    int index = free[--freeCount];
    taken[index] = true;
    return slots[index];
  }

  public void release(Slot slot) {
    if (!taken[slot.index()]) {
      throw new IllegalStateException("slot " + slot.index() + " was released twice");
    }
    slot.onRelease();
    taken[slot.index()] = false;
    free[freeCount++] = slot.index();
  }
}
