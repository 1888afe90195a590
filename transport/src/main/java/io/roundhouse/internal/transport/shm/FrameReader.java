package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import java.lang.foreign.MemorySegment;

/** The receiving end of a frame ring. It never writes to the ring. */
final class FrameReader {
  private static final int FRAMES_PER_POLL = 32;

  private final MemorySegment ring;
  private final FrameMemory words;
  private final FrameMemory released;
  private final long ringBytes;
  private final boolean holdsBlocks;
  private long head;

  FrameReader(MemorySegment area, boolean holdsBlocks) {
    ring = Layout.records(area);
    words = new FrameMemory(ring);
    released = new FrameMemory(Layout.releasedPosition(area));
    this.holdsBlocks = holdsBlocks;
    ringBytes = ring.byteSize();
  }

  MemorySegment ring() {
    return ring;
  }

  int poll(Link link, PortListener listener) {
    int frames = 0;
    while (frames < FRAMES_PER_POLL) {
      int offset = (int) (head & (ringBytes - 1));
      long header = words.getAcquire(offset);
      if (!Records.isHeaderAt(head, header)) {
        break;
      }
      int length = Records.length(header);
      if (length == Records.WRAP) {
        head += ringBytes - offset;
      } else {
        head += Records.recordBytes(length);
        frames++;
        if (holdsBlocks) {
          listener.onBlock(link, offset + Records.HEADER_BYTES, length, head);
        } else {
          listener.onFrame(link, offset + Records.HEADER_BYTES, length, head);
        }
      }
    }
    return frames;
  }

  void release(long position) {
    released.setRelease(0, position);
  }
}
