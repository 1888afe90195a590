package io.roundhouse.internal.matching;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Receives or probes that wait for a message. A message takes the oldest that matches it. */
final class Posted<E extends Entry> {
  private final KeyedQueues<E> queues;
  private final int[] countByPattern = new int[Pattern.COUNT];

  Posted(Class<E> type) {
    queues = new KeyedQueues<>(type);
  }

  void add(E entry) {
    countByPattern[Pattern.of(entry.source, entry.tag)]++;
    queues.add(entry);
  }

  boolean hasAnySource() {
    return countByPattern[Pattern.of(Entry.ANY, 0)]
            + countByPattern[Pattern.of(Entry.ANY, Entry.ANY)]
        > 0;
  }

  int size() {
    return queues.size();
  }

  void forEach(Consumer<? super E> action) {
    queues.forEach(action);
  }

  boolean isEmpty() {
    return queues.isEmpty();
  }

  @Nullable E take(long context, int source, long tag) {
    E oldest = peek(context, source, tag);
    if (oldest != null) {
      remove(oldest);
    }
    return oldest;
  }

  /** The one that a message would take. */
  @Nullable E peek(long context, int source, long tag) {
    E oldest = null;
    for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
      if (countByPattern[pattern] > 0) {
        E entry = queues.first(context, Pattern.source(pattern, source), Pattern.tag(pattern, tag));
        if (entry != null && (oldest == null || entry.order < oldest.order)) {
          oldest = entry;
        }
      }
    }
    return oldest;
  }

  /** Returns false if it is not waiting. */
  boolean remove(E entry) {
    if (!entry.queued) {
      return false;
    }
    countByPattern[Pattern.of(entry.source, entry.tag)]--;
    queues.remove(entry);
    return true;
  }

  /** Oldest first. */
  List<E> toList() {
    return queues.select(_ -> true);
  }

  List<E> takeAll(Predicate<? super E> which) {
    List<E> taken = queues.select(which);
    taken.forEach(this::remove);
    return taken;
  }
}
