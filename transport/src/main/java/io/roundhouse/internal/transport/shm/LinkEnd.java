package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.SlotPool;
import java.lang.foreign.MemorySegment;

/**
 * The memory in which one end of a link receives, and which the other end writes.
 *
 * @param area the link area, at least up to its shuttles
 * @param slots the receive slots of that end's port
 */
record LinkEnd(
    Layout layout, MemorySegment area, SlotPool slots, SlotPool spare, MemorySegment shuttles) {}
