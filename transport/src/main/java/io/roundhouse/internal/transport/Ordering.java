package io.roundhouse.internal.transport;

/** Whether a chunk's bytes become visible in its slot from first to last. */
public enum Ordering {
  NONE,
  /** The adapter says so. */
  CLAIMED,
  /** They do, in the order in which the sender stores them. */
  CERTAIN
}
