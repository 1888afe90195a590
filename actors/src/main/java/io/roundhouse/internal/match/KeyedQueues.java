package io.roundhouse.internal.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue for each (context, source, tag), all in one hash table. */
@SuppressWarnings("unchecked") // Only add() links entries.
final class KeyedQueues<E extends Entry> {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** A larger table shrinks again after a burst. */
  private static final int LARGEST_KEPT = 4096;

  private @Nullable Entry[] heads = new Entry[16];
  private @Nullable Entry[] tails = new Entry[16];
  private int size;
  private long added;

  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0;
  }

  void add(E entry) {
    if (size == heads.length) {
      resize(2 * heads.length);
    }
    entry.order = added++;
    entry.queued = true;
    size++;
    link(entry);
  }

  @Nullable E first(long context, int source, long tag) {
    Entry entry = heads[bucket(context, source, tag)];
    while (entry != null
        && (entry.context != context || entry.member != source || entry.tag != tag)) {
      entry = entry.next;
    }
    return (E) entry;
  }

  void remove(E entry) {
    int bucket = bucket(entry.context, entry.member, entry.tag);
    if (entry.previous == null) {
      heads[bucket] = entry.next;
    } else {
      entry.previous.next = entry.next;
    }
    if (entry.next == null) {
      tails[bucket] = entry.previous;
    } else {
      entry.next.previous = entry.previous;
    }
    entry.previous = null;
    entry.next = null;
    entry.queued = false;
    size--;
    if (heads.length > LARGEST_KEPT && size < heads.length / 8) {
      resize(heads.length / 4);
    }
  }

  /** Oldest first. */
  List<E> select(Predicate<? super E> which) {
    List<E> all = new ArrayList<>();
    for (int bucket = 0, seen = 0; seen < size; bucket++) {
      for (Entry entry = heads[bucket]; entry != null; entry = entry.next, seen++) {
        if (which.test((E) entry)) {
          all.add((E) entry);
        }
      }
    }
    all.sort(Comparator.comparingLong(entry -> entry.order));
    return all;
  }

  private void link(Entry entry) {
    int bucket = bucket(entry.context, entry.member, entry.tag);
    Entry tail = tails[bucket];
    entry.previous = tail;
    entry.next = null;
    if (tail == null) {
      heads[bucket] = entry;
    } else {
      tail.next = entry;
    }
    tails[bucket] = entry;
  }

  private void resize(int buckets) {
    @Nullable Entry[] old = heads;
    heads = new Entry[buckets];
    tails = new Entry[buckets];
    for (Entry entry : old) {
      while (entry != null) {
        Entry next = entry.next;
        link(entry);
        entry = next;
      }
    }
  }

  private int bucket(long context, int source, long tag) {
    long hash = ((context + source) * GOLDEN_RATIO + tag) * GOLDEN_RATIO;
    return (int) (hash >>> (Long.numberOfLeadingZeros(heads.length) + 1));
  }
}
