package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects one card from each rank. It ends the same way for all: complete, or failed. */
final class Gathering {
  static final int MAX_RANKS = 1 << 20;

  private static final int MAX_NAMED_RANKS = 32;

  private final int size;
  private final SortedMap<Integer, byte[]> cards = new TreeMap<>();
  private @Nullable String failure;

  Gathering(int size) {
    if (size < 1 || size > MAX_RANKS) {
      throw new IllegalArgumentException("a job has 1 to " + MAX_RANKS + " ranks, not " + size);
    }
    this.size = size;
  }

  static void requireCardFits(int length) {
    if (length < 0 || length > Bootstrap.MAX_CARD_BYTES) {
      throw new TransportException(
          "a rank's card may have up to " + Bootstrap.MAX_CARD_BYTES + " bytes, not " + length);
    }
  }

  int size() {
    return size;
  }

  /** Waits for all ranks. A rank that gives up fails the others, who could not run without it. */
  synchronized List<byte[]> join(int rank, byte[] card, Duration timeout) {
    requireCardFits(card.length);
    if (cards.containsKey(rank)) {
      throw new TransportException("rank " + rank + " has already joined this job");
    }
    if (failure == null) {
      cards.put(rank, card.clone());
      awaitEnd(rank, timeout);
    }
    if (failure != null) {
      throw new TransportException(failure);
    }
    return cards.values().stream().map(byte[]::clone).toList();
  }

  /** Does nothing once the gathering has ended. */
  synchronized void fail(String cause) {
    if (isOpen()) {
      failure = cause;
      notifyAll();
    }
  }

  synchronized boolean hasJoined(int rank) {
    return cards.containsKey(rank);
  }

  private boolean isOpen() {
    return failure == null && cards.size() < size;
  }

  private void awaitEnd(int rank, Duration timeout) {
    if (!isOpen()) {
      notifyAll();
    }
    long start = System.nanoTime();
    try {
      while (isOpen()) {
        long leftNanos = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
        if (leftNanos <= 0) {
          BigDecimal seconds = BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros();
          fail(absentRanks() + " did not join the job within " + seconds.toPlainString() + " s");
        }
        TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail("rank " + rank + " was interrupted while it waited for " + absentRanks());
    }
  }

  private String absentRanks() {
    int absent = size - cards.size();
    String named =
        IntStream.range(0, size)
            .filter(rank -> !cards.containsKey(rank))
            .limit(MAX_NAMED_RANKS)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", "));
    String more = absent > MAX_NAMED_RANKS ? " and " + (absent - MAX_NAMED_RANKS) + " more" : "";
    return (absent == 1 ? "rank " : "ranks ") + named + more;
  }
}
