package io.roundhouse.internal.match;

import org.jspecify.annotations.Nullable;

/**
 * Receives or messages that wait for their counterparts. Nearly always the oldest is the one that
 * is wanted, so a hash index is built only when a search gets deep, and goes when the queue
 * empties.
 */
public final class MatchQueue<E extends Entry> extends Chain<E> {
  private static final int LONGEST_SEARCH = 8;

  private final boolean holdsWildcards;
  private @Nullable Index<E> index;

  /** Either the entries or the searches may have wildcards, but not both. */
  public MatchQueue(boolean holdsWildcards) {
    this.holdsWildcards = holdsWildcards;
  }

  /** The oldest entry that matches. */
  public @Nullable E find(int member, long tag) {
    E first = first();
    return first == null || (first.tag == tag && first.member == member)
        ? first
        : search(member, tag);
  }

  @Override
  public void remove(E entry) {
    super.remove(entry);
    if (index != null) {
      index.remove(entry);
      index = isEmpty() ? null : index;
    }
  }

  private @Nullable E search(int member, long tag) {
    int searched = 0;
    for (E entry = first(); entry != null; entry = after(entry)) {
      if ((entry.member == member || entry.member == Entry.ANY || member == Entry.ANY)
          && (entry.tag == tag || entry.tag == Entry.ANY || tag == Entry.ANY)) {
        return entry;
      }
      if (++searched == LONGEST_SEARCH) {
        index = index != null ? index : new Index<>(this);
        return holdsWildcards ? index.findAmongWildcards(member, tag) : index.find(member, tag);
      }
    }
    return null;
  }
}
