package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;

/**
 * Where things lie in a port's memory file. The port area comes first. A link area for every link
 * that was made, and users' buffers, follow in any order.
 *
 * <pre>
 * port area   | armed flag | receive slots ...              |
 * link area   | frames | closed flag | chunk notices | shuttles | spare slot |
 * the ring    | records | released position |
 * </pre>
 */
record Layout(int ringBytes, int slotBytes, int slots) {
  private static final long SLOTS_OFFSET = 4096;

  /** Keeps a word apart from others. Two lines, since processors prefetch lines in pairs. */
  private static final int ISOLATED_BYTES = 128;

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
    return spareOffset() + slotBytes;
  }

  LinkEnd end(MemorySegment linkArea, SlotPool slots) {
    return new LinkEnd(
        this,
        linkArea,
        slots,
        new SlotPool(linkArea.asSlice(spareOffset(), slotBytes), slotBytes),
        shuttles(linkArea));
  }

  void requireFits(Layout remote, int peer) {
    requireSame("ring size", ringBytes, remote.ringBytes, peer);
    requireSame("slot size", slotBytes, remote.slotBytes, peer);
  }

  static void requireSame(String what, long here, long there, int peer) {
    if (here != there) {
      throw new TransportException(
          "the %s is %d here but %d on rank %d".formatted(what, here, there, peer));
    }
  }

  MemorySegment frames(MemorySegment linkArea) {
    return linkArea.asSlice(0, framesBytes());
  }

  /** Set by the area's owner when it closes the link. */
  MemorySegment closedFlag(MemorySegment linkArea) {
    return linkArea.asSlice(noticesOffset() - ISOLATED_BYTES, Long.BYTES);
  }

  MemorySegment notices(MemorySegment linkArea) {
    return linkArea.asSlice(noticesOffset(), noticesBytes());
  }

  private MemorySegment shuttles(MemorySegment linkArea) {
    return linkArea.asSlice(shuttlesOffset(), spareOffset() - shuttlesOffset());
  }

  static MemorySegment records(MemorySegment ring) {
    return ring.asSlice(0, ring.byteSize() - ISOLATED_BYTES);
  }

  static MemorySegment releasedPosition(MemorySegment ring) {
    return ring.asSlice(ring.byteSize() - ISOLATED_BYTES, Long.BYTES);
  }

  private long noticesBytes() {
    return (long) BitUtil.findNextPositivePowerOfTwo(slots + 1) * Long.BYTES;
  }

  /** The part before this holds no chunks. */
  long shuttlesOffset() {
    return BitUtil.align(noticesOffset() + noticesBytes(), SLOTS_OFFSET);
  }

  private long framesBytes() {
    return (long) ringBytes + ISOLATED_BYTES;
  }

  private long noticesOffset() {
    return framesBytes() + ISOLATED_BYTES;
  }

  private long spareOffset() {
    return shuttlesOffset() + (long) Shuttles.countFor(slotBytes) * slotBytes;
  }
}
