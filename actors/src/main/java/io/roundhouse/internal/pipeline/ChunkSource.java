package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Grant;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a copy actor fills a slot from. */
sealed interface ChunkSource permits OfferedSend, SalvagedChunk {
  /** Copies the granted chunk behind the slot's header, and returns the fault if that fails. */
  @Nullable Fault read(Grant grant, MemorySegment slot);
}
