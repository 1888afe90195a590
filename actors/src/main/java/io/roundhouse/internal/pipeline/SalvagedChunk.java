package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a chunk that a closed link may not have delivered. Its send may have ended, so nothing
 * else holds that data.
 *
 * @param index its place among the link's chunks
 */
public record SalvagedChunk(long index, Grant grant, MemorySegment payload) implements ChunkSource {
  @Override
  public @Nullable Fault read(Grant again, MemorySegment slot) {
    MemorySegment.copy(payload, 0, slot, ChunkHeader.BYTES, again.length());
    return null;
  }
}
