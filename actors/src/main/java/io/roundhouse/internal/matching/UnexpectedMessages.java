package io.roundhouse.internal.matching;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive, found in constant time with or without wildcards. The index for
 * a wildcard pattern is built when a receive first uses it.
 */
final class UnexpectedMessages {
  private final KeyedQueues<Unexpected> exact = new KeyedQueues<>(Unexpected.class);
  private final KeyedQueues<Unexpected.Alias> wild = new KeyedQueues<>(Unexpected.Alias.class);
  private final boolean[] indexed = new boolean[Pattern.COUNT];
  private final Set<Outbound> ownSends = new LinkedHashSet<>();

  void add(Unexpected message) {
    exact.add(message);
    if (message.ownSend != null) {
      ownSends.add(message.ownSend);
    }
    for (int pattern = 1; pattern < Pattern.COUNT; pattern++) {
      if (indexed[pattern]) {
        index(message, pattern);
      }
    }
  }

  /** The oldest message that matches. The source and the tag may be wildcards. */
  @Nullable Unexpected find(long context, int source, long tag) {
    if (exact.isEmpty()) {
      return null;
    }
    int pattern = Pattern.of(source, tag);
    if (pattern == 0) {
      return exact.first(context, source, tag);
    }
    if (!indexed[pattern]) {
      indexed[pattern] = true;
      exact.select(_ -> true).forEach(message -> index(message, pattern));
    }
    Unexpected.Alias alias = wild.first(context, source, tag);
    return alias == null ? null : alias.message;
  }

  void remove(Unexpected message) {
    exact.remove(message);
    if (message.ownSend != null) {
      ownSends.remove(message.ownSend);
    }
    for (Unexpected.Alias alias = message.aliases; alias != null; alias = alias.sibling) {
      wild.remove(alias);
    }
  }

  void forEachOwnSend(Consumer<Outbound> action) {
    ownSends.forEach(action);
  }

  List<Unexpected> takeAll(Predicate<Unexpected> which) {
    List<Unexpected> taken = exact.select(which);
    taken.forEach(this::remove);
    return taken;
  }

  private void index(Unexpected message, int pattern) {
    message.aliases = new Unexpected.Alias(message, pattern);
    wild.add(message.aliases);
  }
}
