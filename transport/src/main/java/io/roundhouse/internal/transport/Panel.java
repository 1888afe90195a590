package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;

/**
 * Memory that one rank writes, and that the other ranks of its host read.
 *
 * @param address by which they find it
 * @param release frees it, or ends a view of it
 */
public record Panel(MemorySegment memory, long address, Runnable release) {}
