package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.BlockRing;
import io.roundhouse.internal.transport.Link;
import java.lang.foreign.MemorySegment;

/** A connected link's blocks: a second ring in each direction. */
final class ShmBlocks implements BlockRing {
  final FrameReader reader;
  final FrameWriter writer;
  private final Doorbell doorbell;
  private boolean closed;

  ShmBlocks(FrameReader reader, FrameWriter writer, Doorbell doorbell) {
    this.reader = reader;
    this.writer = writer;
    this.doorbell = doorbell;
  }

  @Override
  public MemorySegment outbox() {
    return writer.ring();
  }

  @Override
  public MemorySegment inbox() {
    return reader.ring();
  }

  @Override
  public long claim(int length) {
    if (length < 1 || length > LARGEST_BLOCK) {
      throw new IllegalArgumentException(
          "a block has 1 to " + LARGEST_BLOCK + " bytes, not " + length);
    }
    return closed ? Link.NO_ROOM : writer.claim(length);
  }

  @Override
  public void post() {
    if (!closed) {
      writer.post();
      doorbell.ringIfArmed();
    }
  }

  @Override
  public void handBack(long position) {
    if (!closed) {
      reader.release(position);
      doorbell.ringIfArmed();
    }
  }

  @Override
  public void forEachUnacknowledged(Link.FrameVisitor visitor) {
    // A posted block already lies in the peer's own memory.
  }

  void close() {
    closed = true;
  }
}
