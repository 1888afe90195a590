package io.roundhouse.internal.rail;

import io.roundhouse.internal.wire.Fault;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What a copy actor fills a slot from. */
public interface ChunkSource {
  /** Copies out part of the message, and returns the fault if that fails. */
  @Nullable Fault read(long offset, MemorySegment target, long targetOffset, long length);

  /** Whether its chunks wait for room in the port's window. */
  default boolean isPaced() {
    return false;
  }
}
