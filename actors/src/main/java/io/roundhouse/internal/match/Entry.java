package io.roundhouse.internal.match;

import org.jspecify.annotations.Nullable;

/** A node of {@link KeyedQueues}. The links are in the node, so queueing allocates nothing. */
public abstract class Entry {
  /** The wildcard, as a source and as a tag. */
  public static final int ANY = -2;

  public final long context;

  /** The other end's rank in the communicator. */
  public final int member;

  public final long tag;

  long order;
  @Nullable Entry previous;
  @Nullable Entry next;
  boolean queued;

  protected Entry(long context, int member, long tag) {
    this.context = context;
    this.member = member;
    this.tag = tag;
  }
}
