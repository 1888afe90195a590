package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.TransportException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects one card from each rank, round after round. A round ends the same way for all. */
public final class Gathering {
  private static final int MAX_NAMED_RANKS = 32;

  /** Its cards are whole once nobody is absent. */
  private static final class Round {
    final byte[][] cards;
    final List<byte[]> view;
    int absent;

    Round(int size) {
      cards = new byte[size][];
      view = Collections.unmodifiableList(Arrays.asList(cards));
      absent = size;
    }
  }

  private final int size;
  private final String place;
  private final BitSet joined = new BitSet();
  private Round open;
  private @Nullable String failure;

  /**
   * @param addresses where the ranks are expected, if a timeout should say so
   */
  public Gathering(int size, List<HostAndPort> addresses) {
    requireSize(size);
    this.size = size;
    open = new Round(size);
    place = addresses.isEmpty() ? "" : " at " + HostAndPort.join(addresses);
  }

  public static void requireSize(int size) {
    if (size < 1 || size > Bootstrap.MAX_RANKS) {
      throw new IllegalArgumentException(
          "a job has 1 to " + Bootstrap.MAX_RANKS + " ranks, not " + size);
    }
  }

  public static void requireCardFits(int length) {
    if (length < 0 || length > Bootstrap.MAX_CARD_BYTES) {
      throw new TransportException(
          "a rank's card may have up to " + Bootstrap.MAX_CARD_BYTES + " bytes, not " + length);
    }
  }

  public static String joinedTwice(int rank) {
    return "rank "
        + rank
        + " has already joined this job. A process joins once, by either Roundhouse.start() or MPI.Init";
  }

  /** The error text for a rank that stopped waiting because it was closed or interrupted. */
  public static String abandonedBy(int rank, boolean closed) {
    return "rank %d %s before the job had started"
        .formatted(rank, closed ? "closed" : "was interrupted");
  }

  int size() {
    return size;
  }

  /**
   * Waits for all ranks, who get the very same list. A rank that gives up fails the others, who
   * could not run without it.
   */
  synchronized List<byte[]> join(int rank, byte[] card, Deadline deadline) {
    requireCardFits(card.length);
    if (failure != null) {
      throw new TransportException(failure);
    }
    Round round = open;
    if (round.cards[rank] != null) {
      throw new TransportException(
          "rank " + rank + " has already joined this job, so two jobs may have met at one address");
    }
    round.cards[rank] = card.clone();
    joined.set(rank);
    if (--round.absent == 0) {
      open = new Round(size);
      notifyAll();
    }
    await(round, rank, deadline);
    if (round.absent > 0) {
      throw new TransportException(Objects.requireNonNull(failure));
    }
    return round.view;
  }

  /** Fails the open round and all later ones. The first cause stays. */
  synchronized void fail(String cause) {
    if (failure == null) {
      failure = cause;
      notifyAll();
    }
  }

  synchronized void onExited(int rank) {
    fail(
        "rank "
            + rank
            + " exited before "
            + (joined.get(rank) ? "the job had started" : "it joined the job"));
  }

  private void await(Round round, int rank, Deadline deadline) {
    try {
      while (failure == null && round.absent > 0) {
        long leftNanos = deadline.leftNanos();
        if (leftNanos <= 0) {
          fail(absentRanks() + " did not join the job" + place + " within " + deadline.seconds());
        }
        TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail("rank " + rank + " was interrupted while it waited for " + absentRanks());
    }
  }

  private String absentRanks() {
    int absent = open.absent;
    String named =
        IntStream.range(0, size)
            .filter(rank -> open.cards[rank] == null)
            .limit(MAX_NAMED_RANKS)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining(", "));
    String more = absent > MAX_NAMED_RANKS ? " and " + (absent - MAX_NAMED_RANKS) + " more" : "";
    return (absent == 1 ? "rank " : "ranks ") + named + more;
  }
}
