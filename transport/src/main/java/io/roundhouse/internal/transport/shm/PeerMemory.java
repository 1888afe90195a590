package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.RemoteReads;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.agrona.BitUtil;

/**
 * A read-only view of the peer's memory file, in which an address is an offset. The file stays the
 * same whatever the peer frees and allocates, so the view cannot go stale.
 */
final class PeerMemory implements RemoteReads.Mapped {
  /** A mapping may reach past the file's end, which saves mapping again as the file grows. */
  private static final long MAPPING_STEP = 256 << 20;

  private final int file;
  private final FrameMemory closedFlag;
  private MemorySegment mapping = MemorySegment.NULL;

  PeerMemory(int file, MemorySegment closedFlag) {
    this.file = Descriptors.duplicate(file);
    this.closedFlag = new FrameMemory(closedFlag);
  }

  @Override
  public MemorySegment view(long address, int length) {
    if (address + length > mapping.byteSize()) {
      unmap();
      mapping = mapApart(0, BitUtil.align(address + length, MAPPING_STEP));
    }
    return mapping.asSlice(address, length);
  }

  @Override
  public boolean isIntact() {
    VarHandle.acquireFence();
    return closedFlag.getAcquire(0) == 0;
  }

  /** A mapping that is the caller's to undo. */
  MemorySegment mapApart(long offset, long bytes) {
    return SharedMemory.mapReadOnly(file, offset, bytes);
  }

  void close() {
    unmap();
    Descriptors.close(file);
  }

  private void unmap() {
    if (mapping.byteSize() > 0) {
      SharedMemory.unmap(mapping);
      mapping = MemorySegment.NULL;
    }
  }
}
