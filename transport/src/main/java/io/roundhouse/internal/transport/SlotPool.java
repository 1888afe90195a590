package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Equal slots. The last released goes out first, while it is still cached. */
public final class SlotPool {
  private final IntFunction<MemorySegment> memoryOf;
  private final @Nullable Slot[] slots;
  private final boolean[] taken;
  private final int[] free;
  private int freeCount;

  /** Cuts the slots from one segment. */
  public SlotPool(MemorySegment memory, int slotBytes) {
    this(
        Math.toIntExact(memory.byteSize() / slotBytes),
        index -> memory.asSlice((long) index * slotBytes, slotBytes));
  }

  /** Asks for each slot's memory when the slot is first used. */
  public SlotPool(int count, IntFunction<MemorySegment> memoryOf) {
    this.memoryOf = memoryOf;
    slots = new Slot[count];
    taken = new boolean[count];
    free = new int[count];
    for (int index = count - 1; index >= 0; index--) {
      free[freeCount++] = index;
    }
  }

  public int size() {
    return slots.length;
  }

  public Slot get(int index) {
    Slot slot = slots[index];
    if (slot == null) {
      slot = slots[index] = new Slot(index, memoryOf.apply(index));
    }
    return slot;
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
    return get(index);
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
