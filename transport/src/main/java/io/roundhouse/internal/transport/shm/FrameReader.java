package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import java.lang.foreign.MemorySegment;

/** The receiving end of a frame ring. It never writes to the ring. */
final class FrameReader {
  private static final int FRAMES_PER_POLL = 32;
  private static final int FETCHED_BYTES = 512;

  private final MemorySegment ring;
  private final FrameMemory words;
  private final FrameMemory released;
  private final long ringBytes;
  private long head;

  /** Up to here, lines have been fetched. */
  private long fetched;

  FrameReader(MemorySegment area) {
    ring = Layout.records(area);
    words = new FrameMemory(ring);
    released = new FrameMemory(Layout.releasedPosition(area));
    ringBytes = ring.byteSize();
  }

  MemorySegment ring() {
    return ring;
  }

  @CompiledAlone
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
        if (frames++ > 0) {
          fetchAhead();
        }
        head += Records.recordBytes(length);
        listener.onFrame(link, offset + Records.HEADER_BYTES, length, head);
      }
    }
    return frames;
  }

  /**
   * In a burst, the processor would else miss each frame's line only after it has read the last.
   */
  private void fetchAhead() {
    for (fetched = Math.max(fetched, head + Records.LINE_BYTES);
        fetched < head + FETCHED_BYTES;
        fetched += Records.LINE_BYTES) {
      words.getAcquire((int) (fetched & (ringBytes - 1)));
    }
  }

  void release(long position) {
    released.setRelease(0, position);
  }
}
