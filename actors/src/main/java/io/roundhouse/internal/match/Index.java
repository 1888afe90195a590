package io.roundhouse.internal.match;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a queue's entries in constant time. A pattern says, in two bits, which parts of a key are
 * wildcards. Each entry is listed under its key in every pattern that has been searched for.
 */
final class Index<E extends Entry> {
  private static final int PATTERNS = 4;

  /** An entry under one key. */
  static final class Alias extends Chain.Node {
    final Entry entry;
    final Key key;
    final long order;
    final @Nullable Alias sibling;

    Alias(Entry entry, Key key, long order) {
      this.entry = entry;
      this.key = key;
      this.order = order;
      sibling = entry.aliases;
    }
  }

  record Key(int member, long tag) {
    Key masked(int pattern) {
      return new Key((pattern & 1) == 0 ? member : Entry.ANY, (pattern & 2) == 0 ? tag : Entry.ANY);
    }

    // A record's own methods take many milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that && member == that.member && tag == that.tag;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(tag) + member * 0x9E3779B9;
    }
  }

  private final Chain<E> queue;
  private final Map<Key, Chain<Alias>> byKey = new HashMap<>();
  private int patterns;
  private long listed;

  Index(Chain<E> queue) {
    this.queue = queue;
  }

  /** For entries without wildcards. */
  @Nullable E find(int member, long tag) {
    update((member == Entry.ANY ? 1 : 0) | (tag == Entry.ANY ? 2 : 0));
    return entryOf(first(new Key(member, tag)));
  }

  /** For a search without wildcards. */
  @Nullable E findAmongWildcards(int member, long tag) {
    update(0);
    Alias oldest = null;
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
      Alias alias = first(new Key(member, tag).masked(pattern));
      oldest = oldest == null || (alias != null && alias.order < oldest.order) ? alias : oldest;
    }
    return entryOf(oldest);
  }

  void remove(Entry entry) {
    for (Alias alias = entry.aliases; alias != null; alias = alias.sibling) {
      Chain<Alias> same = Objects.requireNonNull(byKey.get(alias.key));
      same.remove(alias);
      if (same.isEmpty()) {
        byKey.remove(alias.key);
      }
    }
    entry.aliases = null;
  }

  private void update(int pattern) {
    list(queue.firstOfNewest(entry -> entry.aliases == null), patterns);
    if ((patterns & 1 << pattern) == 0) {
      patterns |= 1 << pattern;
      list(queue.first(), 1 << pattern);
    }
  }

  private void list(@Nullable E first, int under) {
    for (E entry = first; entry != null; entry = queue.after(entry)) {
      for (int left = under; left != 0; left &= left - 1) {
        Key key = new Key(entry.member, entry.tag).masked(Integer.numberOfTrailingZeros(left));
        entry.aliases = new Alias(entry, key, listed++);
        byKey.computeIfAbsent(key, _ -> new Chain<>()).add(entry.aliases);
      }
    }
  }

  private @Nullable Alias first(Key key) {
    Chain<Alias> same = byKey.get(key);
    return same == null ? null : same.first();
  }

  @SuppressWarnings("unchecked") // Every alias is of an E.
  private @Nullable E entryOf(@Nullable Alias alias) {
    return alias == null ? null : (E) alias.entry;
  }
}
