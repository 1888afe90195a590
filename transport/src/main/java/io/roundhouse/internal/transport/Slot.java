package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;

/** Native staging memory for one chunk, aligned to 64 bytes. */
public record Slot(int index, MemorySegment memory) {}
