package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.SlotPool;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;

/**
 * Where things lie in a port's memory file. It holds all that the port receives: one port area,
 * then one link area for every link that was made.
 *
 * <pre>
 * port area   | armed flag | receive slots ...              |
 * link area   | frame ring | released position | chunk notices |
 * </pre>
 */
record Layout(int ringBytes, int slotBytes, int slots) {
  private static final long SLOTS_OFFSET = 4096;

  long portAreaBytes() {
    return SLOTS_OFFSET + (long) slots * slotBytes;
  }

  MemorySegment armedFlag(MemorySegment portArea) {
    return portArea.asSlice(0, Long.BYTES);
  }

  SlotPool slotPool(MemorySegment portArea) {
    return new SlotPool(portArea.asSlice(SLOTS_OFFSET), slotBytes);
  }

  long linkAreaBytes() {
    return noticesOffset() + (long) BitUtil.findNextPositivePowerOfTwo(slots) * Long.BYTES;
  }

  MemorySegment ring(MemorySegment linkArea) {
    return linkArea.asSlice(0, ringBytes);
  }

  MemorySegment releasedPosition(MemorySegment linkArea) {
    return linkArea.asSlice(ringBytes, Long.BYTES);
  }

  MemorySegment notices(MemorySegment linkArea) {
    return linkArea.asSlice(noticesOffset());
  }

  private long noticesOffset() {
    return (long) ringBytes + Words.ISOLATED_BYTES;
  }
}
