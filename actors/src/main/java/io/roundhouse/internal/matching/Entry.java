package io.roundhouse.internal.matching;

import org.jspecify.annotations.Nullable;

/** A node of {@link KeyedQueues}. The links are in the node, so queueing allocates nothing. */
public abstract class Entry {
  /** The wildcard, as a source and as a tag. */
  public static final int ANY = -2;

  // These change only while it is in no queue.
  long context;
  int source;
  long tag;
  long order;
  @Nullable Entry previous;
  @Nullable Entry next;
  boolean queued;

  Entry(long context, int source, long tag) {
    this.context = context;
    this.source = source;
    this.tag = tag;
  }
}
