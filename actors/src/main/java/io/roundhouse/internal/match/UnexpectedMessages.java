package io.roundhouse.internal.match;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive, found in constant time with or without wildcards. The index for
 * a wildcard pattern is built when a receive first uses it.
 */
public final class UnexpectedMessages<M extends Unexpected> {
  private final KeyedQueues<M> exact = new KeyedQueues<>();
  private final KeyedQueues<Unexpected.Alias> wild = new KeyedQueues<>();

  /** A bit for each pattern that has its index. */
  private int indexed;

  public void add(M message) {
    exact.add(message);
    for (int left = indexed; left != 0; left &= left - 1) {
      index(message, Integer.numberOfTrailingZeros(left));
    }
  }

  /** The oldest message that matches. The source and the tag may be wildcards. */
  public @Nullable M find(long context, int source, long tag) {
    if (exact.isEmpty()) {
      return null;
    }
    int pattern = Wildcards.of(source, tag);
    return pattern == 0
        ? exact.first(context, source, tag)
        : findWild(pattern, context, source, tag);
  }

  public void remove(M message) {
    exact.remove(message);
    for (Unexpected.Alias alias = message.aliases; alias != null; alias = alias.sibling) {
      wild.remove(alias);
    }
  }

  /** Oldest first. */
  public List<M> all() {
    return exact.select(_ -> true);
  }

  @SuppressWarnings("unchecked") // Every alias here is of an M.
  private @Nullable M findWild(int pattern, long context, int source, long tag) {
    if ((indexed & 1 << pattern) == 0) {
      indexed |= 1 << pattern;
      exact.select(_ -> true).forEach(message -> index(message, pattern));
    }
    Unexpected.Alias alias = wild.first(context, source, tag);
    return alias == null ? null : (M) alias.message;
  }

  private void index(Unexpected message, int pattern) {
    message.aliases = new Unexpected.Alias(message, pattern);
    wild.add(message.aliases);
  }
}
