package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;

/**
 * A copy of a chunk that a closed link may not have delivered. Its send may have ended, so nothing
 * else holds that data.
 *
 * @param index its place among the link's chunks
 */
public record SalvagedChunk(long index, Grant grant, MemorySegment payload) {}
