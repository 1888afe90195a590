package io.roundhouse.internal.match;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Receives or probes that wait for a message. A message takes the oldest that matches it. */
public final class Posted<E extends Entry> {
  private final KeyedQueues<E> queues = new KeyedQueues<>();
  private final int[] countByPattern = new int[Wildcards.COUNT];

  public void add(E entry) {
    countByPattern[Wildcards.of(entry.member, entry.tag)]++;
    queues.add(entry);
  }

  public int size() {
    return queues.size();
  }

  public boolean isEmpty() {
    return queues.isEmpty();
  }

  public @Nullable E take(long context, int source, long tag) {
    E oldest = peek(context, source, tag);
    if (oldest != null) {
      remove(oldest);
    }
    return oldest;
  }

  /** The one that a message would take. */
  public @Nullable E peek(long context, int source, long tag) {
    if (countByPattern[0] == queues.size()) {
      return queues.first(context, source, tag);
    }
    E oldest = null;
    for (int pattern = 0; pattern < Wildcards.COUNT; pattern++) {
      if (countByPattern[pattern] > 0) {
        E entry =
            queues.first(context, Wildcards.source(pattern, source), Wildcards.tag(pattern, tag));
        if (entry != null && (oldest == null || entry.order < oldest.order)) {
          oldest = entry;
        }
      }
    }
    return oldest;
  }

  /** Returns false if it is not waiting. */
  public boolean remove(E entry) {
    if (!entry.queued) {
      return false;
    }
    countByPattern[Wildcards.of(entry.member, entry.tag)]--;
    queues.remove(entry);
    return true;
  }

  public List<E> takeAll(Predicate<? super E> which) {
    List<E> taken = queues.select(which);
    taken.forEach(this::remove);
    return taken;
  }
}
