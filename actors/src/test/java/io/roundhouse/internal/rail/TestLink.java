package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.LinkSignal;
import io.roundhouse.internal.wire.NoticeFrame;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A link that keeps the frames that are posted on it, and has no chunks. */
public final class TestLink implements Link {
  private final int peer;
  private final long epoch;
  private final MemorySegment outbox = Arena.ofAuto().allocate(4096, 64);
  private final MemorySegment inbox = Arena.ofAuto().allocate(1 << 16, 64);
  private final List<FrameMemory> posted = new ArrayList<>();
  private int claimed;

  public boolean isFull;

  TestLink(int peer, long epoch) {
    this.peer = peer;
    this.epoch = epoch;
  }

  /** The frames since the last call. */
  public List<FrameMemory> takeFrames() {
    List<FrameMemory> frames = List.copyOf(posted);
    posted.clear();
    return frames;
  }

  /** Likewise, as envelopes, notices and signals. */
  public List<Object> takeDecoded() {
    return takeFrames().stream().map(TestLink::decode).toList();
  }

  /** These frames, as one poll of the rail would find them here. */
  public Arrivals arrivals(int rail, List<FrameMemory> frames, boolean mayWait) {
    Arrivals batch = new Arrivals(rail, mayWait);
    Arrivals.Inbox in = new Arrivals.Inbox(this);
    int offset = 0;
    for (FrameMemory frame : frames) {
      in.ring.put(offset, frame);
      batch.add(in, offset, frame.size(), Arrivals.NO_RELEASE);
      offset += (frame.size() + 63) & -64;
    }
    return batch;
  }

  private static Object decode(FrameMemory frame) {
    return switch (frame.getByte(0)) {
      case Frames.ENVELOPE -> Envelope.read(frame, 0, frame.size());
      case Frames.NOTICE -> NoticeFrame.read(frame, 0, frame.size());
      case Frames.PING -> LinkSignal.PING;
      default -> throw new AssertionError("a frame of kind " + frame.getByte(0));
    };
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public MemorySegment outbox() {
    return outbox;
  }

  @Override
  public MemorySegment inbox() {
    return inbox;
  }

  @Override
  public long claimFrame(int length) {
    claimed = length;
    return isFull ? NO_ROOM : 0;
  }

  @Override
  public void postFrame() {
    posted.add(new FrameMemory(outbox).copy(0, claimed));
  }

  @Override
  public boolean isClosed() {
    return false;
  }

  @Override
  public boolean retainsChunks() {
    return true;
  }

  @Override
  public LinkOffer offer() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void connect(LinkOffer remote) {}

  @Override
  public void release(long position) {}

  @Override
  public void forEachUnacknowledgedFrame(FrameVisitor visitor) {}

  @Override
  public Slot claimChunk(int grantedSlot) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean postChunk(Slot staged, int grantedSlot, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void recycle(Slot staged) {}

  @Override
  public void close() {}
}
