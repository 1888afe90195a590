package io.roundhouse.internal.match;

import org.jspecify.annotations.Nullable;

/** What can wait in a {@link MatchQueue}. Its key must not change while it does. */
public class Entry extends Chain.Node {
  /** The wildcard, as a source and as a tag. */
  public static final int ANY = -2;

  /** The other end's rank in the communicator. */
  public int member;

  /** The program's tag, or the number of a collective call. */
  public long tag;

  Index.@Nullable Alias aliases;
}
