package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortOptions;

/**
 * The arithmetic of what a port pins, and of how many slots fit a limit on locked memory.
 *
 * @param limit what the whole process may pin, or {@link #UNLIMITED}
 */
record MemoryBudget(PortOptions options, long limit) {
  static final long UNLIMITED = Long.MAX_VALUE;

  /** With fewer, copying and sending would not overlap. */
  private static final int FEWEST_SLOTS = 2;

  /** The pools leave one part in so many of a port's share for users' buffers. */
  private static final int BUFFER_PART = 4;

  // Generous guesses at the queues that an adapter pins besides the registered memory.
  private static final long PORT_QUEUE_BYTES = 1024 * 1024;
  private static final long LINK_QUEUE_BYTES = 96 * 1024;

  /** The whole pages that a stretch of memory touches. */
  static long pinnedBytes(long address, long bytes) {
    return Math.ceilDiv(address % Domain.PAGE_BYTES + bytes, Domain.PAGE_BYTES) * Domain.PAGE_BYTES;
  }

  long share() {
    return limit / options.portsInProcess();
  }

  int fewestSlots() {
    return Math.min(FEWEST_SLOTS, options.slots());
  }

  /** A port's queues and both its pools. */
  long portBytes(int slots) {
    return PORT_QUEUE_BYTES + 2 * pinnedBytes(0, (long) slots * options.slotBytes());
  }

  long linkBytes() {
    return LINK_QUEUE_BYTES + 2 * pinnedBytes(0, options.ringBytes());
  }

  long allLinksBytes() {
    return (options.ranks() - 1) * linkBytes();
  }

  /** What a port with full pools pins once it has a link to every other rank. */
  long fullBytes() {
    return portBytes(options.slots()) + allLinksBytes();
  }

  /** The lowest limit under which all ports of the process get full pools. */
  long limitForFullPools() {
    return Math.ceilDiv(fullBytes(), BUFFER_PART - 1) * BUFFER_PART * options.portsInProcess();
  }

  /**
   * The slots for each direction, and never less than the fewest.
   *
   * @param free what is neither pinned nor set aside. If other jobs have left less than a share,
   *     this job's ports divide that.
   */
  int slots(long free) {
    long room = free >= share() ? share() : free / options.portsInProcess();
    long forPools = room - room / BUFFER_PART - PORT_QUEUE_BYTES - allLinksBytes();
    long poolBytes = forPools / 2 / Domain.PAGE_BYTES * Domain.PAGE_BYTES;
    return Math.clamp(poolBytes / options.slotBytes(), fewestSlots(), options.slots());
  }
}
