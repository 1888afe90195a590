package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;

/**
 * Zeroed native memory that starts on a page. It outlives the device that gave it.
 *
 * @param free for any thread, once; touching the memory afterwards may crash the process
 */
public record Allocation(MemorySegment memory, Runnable free) {}
