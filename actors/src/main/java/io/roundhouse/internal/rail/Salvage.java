package io.roundhouse.internal.rail;

import io.roundhouse.internal.matching.Payloads;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.ChunkLayout;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.Grant;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies of what a closed link may not have delivered. Their sends may have ended, so nothing else
 * holds that data.
 *
 * @param chunksArrived how many of the peer's chunks it did deliver here
 */
public record Salvage(List<OutgoingFrame> frames, List<Chunk> chunks, long chunksArrived) {
  static final Salvage NOTHING = new Salvage(List.of(), List.of(), 0);

  /**
   * A staged chunk.
   *
   * @param index its place among the link's chunks
   */
  public record Chunk(long index, Grant grant, MemorySegment payload) implements ChunkSource {
    @Override
    public @Nullable Fault read(long from, MemorySegment target, long targetOffset, long length) {
      MemorySegment.copy(payload, from - grant.offset(), target, targetOffset, length);
      return null;
    }
  }

  private record Frame(MemorySegment bytes) implements OutgoingFrame {
    @Override
    public int frameBytes() {
      return (int) bytes.byteSize();
    }

    @Override
    public void writeTo(MemorySegment ring, long frame) {
      MemorySegment.copy(bytes, 0, ring, frame, bytes.byteSize());
    }
  }

  /** Empties a closed channel, and recycles its slots. */
  static Salvage of(Channel channel) {
    List<OutgoingFrame> frames = new ArrayList<>();
    Link.FrameVisitor keep =
        (ring, frame, length) -> {
          if (Frames.isNumbered(Frames.kind(ring, frame))) {
            frames.add(new Frame(Payloads.copyOf(ring, frame, length)));
          }
        };
    channel.link.forEachUnacknowledgedFrame(keep);
    if (channel.blocks != null) {
      channel.blocks.forEachUnacknowledged(keep);
    }
    channel.unacknowledged.addAll(channel.unposted);
    channel.unposted.clear();
    List<Chunk> chunks = new ArrayList<>();
    for (long index = channel.chunksAcknowledged; !channel.unacknowledged.isEmpty(); index++) {
      StagedChunk staged = channel.unacknowledged.removeFirst();
      Grant grant = staged.grant();
      if (grant.length() > 0) {
        chunks.add(new Chunk(index, grant, payloadOf(staged)));
      }
      channel.link.recycle(staged.slot());
    }
    return new Salvage(frames, chunks, channel.chunksArrived);
  }

  private static MemorySegment payloadOf(StagedChunk staged) {
    ChunkLayout layout = staged.grant().layout();
    MemorySegment payload = Payloads.allocate(layout.length());
    for (int at = 0; at < layout.length(); at += layout.blockBytes()) {
      MemorySegment.copy(
          staged.slot().memory(),
          layout.slotOffset(at),
          payload,
          at,
          layout.run(at, layout.length()));
    }
    return payload;
  }
}
