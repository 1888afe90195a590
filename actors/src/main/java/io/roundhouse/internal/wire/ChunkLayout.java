package io.roundhouse.internal.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.agrona.BitUtil;

/**
 * Where a chunk's payload lies in its slot. With flags, the receiver can copy blocks out while the
 * rest arrives. It lowers the flags before it grants the slot, so old payload never reads as one.
 *
 * <pre>| header | block | flag | block | flag | ... | last block |</pre>
 *
 * @param blockBytes the payload in each block but the last; without flags, the whole length
 */
public record ChunkLayout(int length, int blockBytes) {
  private static final int LINE_BYTES = 64;
  private static final int NOMINAL_BLOCK_BYTES = 4096;
  private static final VarHandle FLAG = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();

  /** The size of a slot for chunks up to this length, with their flags. */
  public static int slotBytes(int largestChunk) {
    return LINE_BYTES + largestChunk + largestChunk / NOMINAL_BLOCK_BYTES * LINE_BYTES;
  }

  public static ChunkLayout whole(int length) {
    return new ChunkLayout(length, Math.max(1, length));
  }

  /** Blocks of whole units, unless they would not fit the slot. */
  public static ChunkLayout flagged(int length, int unitBytes, long slotBytes) {
    int blockBytes = Math.max(unitBytes, NOMINAL_BLOCK_BYTES - NOMINAL_BLOCK_BYTES % unitBytes);
    ChunkLayout layout = new ChunkLayout(length, blockBytes);
    return layout.slotOffset(length - 1) < slotBytes ? layout : whole(length);
  }

  /** The blocks that have a flag. The chunk's arrival stands for the last one's. */
  public int flags() {
    return Math.max(0, length - 1) / blockBytes;
  }

  /** What travels, the header included. */
  public int wireBytes() {
    return length == 0 ? LINE_BYTES : Math.toIntExact(slotOffset(length - 1) + 1);
  }

  /** Where this byte of the payload lies. */
  public long slotOffset(int offset) {
    return LINE_BYTES + offset / blockBytes * stride() + offset % blockBytes;
  }

  /** How many bytes lie together from this one on, up to {@code end}. */
  public int run(int offset, int end) {
    return Math.min(end - offset, blockBytes - offset % blockBytes);
  }

  public void lowerFlags(MemorySegment slot) {
    for (int block = flags() - 1; block >= 0; block--) {
      slot.set(ValueLayout.JAVA_LONG, flagOffset(block), 0);
    }
  }

  public void raise(MemorySegment slot, int block) {
    FLAG.setRelease(slot, flagOffset(block), 1L);
  }

  public boolean isRaised(MemorySegment slot, int block) {
    return (long) FLAG.getAcquire(slot, flagOffset(block)) != 0;
  }

  private long stride() {
    return BitUtil.align((long) blockBytes + Long.BYTES, LINE_BYTES);
  }

  private long flagOffset(int block) {
    return LINE_BYTES + (block + 1) * stride() - Long.BYTES;
  }
}
