package io.roundhouse.internal.transfer;

import io.roundhouse.internal.match.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that waits for another rank, oldest first. Only sweeps read the clock, and a sweep costs what
 * is new or due, however much waits. A transfer leaves by itself when it ends.
 */
public final class Waits {
  /** Where a transfer waits. */
  public enum Place {
    /** A receive or probe without a message. */
    POSTED,
    /** A send without credit, a link or room in a ring. */
    QUEUED,
    /** A large send without a receive. */
    OFFERED,
    /** A large message of which no chunk moves. */
    MATCHED
  }

  /** The program's transfers that one stall report stands for. */
  public record Overdue(Transfer first, int count) {}

  private final WaitLine pointToPoint = new WaitLine(this::count);
  private final WaitLine collective = new WaitLine(this::count);

  // These count the transfers that a sweep has seen.
  private final Map<Integer, Integer> byAwaitedRank = new HashMap<>();
  private final Map<Group, Integer> forAnySource = new HashMap<>();

  public void add(Transfer transfer, Place place) {
    add(transfer, place, transfer.member);
  }

  /** Starts its wait, or starts it anew. The member is known even if it has asked for any. */
  public void add(Transfer transfer, Place place, int member) {
    remove(transfer);
    if (!transfer.hasEnded()) {
      transfer.place = place;
      transfer.awaitedMember = member;
      (transfer.call == null ? pointToPoint : collective).append(transfer);
    }
  }

  /** For one that goes on without another rank. */
  public void remove(Transfer transfer) {
    if (transfer.line != null) {
      transfer.line.remove(transfer);
    }
  }

  /** The methods below speak only of what this has seen. */
  public void see(long now) {
    pointToPoint.see(now);
    collective.see(now);
  }

  public int size() {
    return pointToPoint.size + collective.size;
  }

  public List<Integer> awaitedRanks() {
    return List.copyOf(byAwaitedRank.keySet());
  }

  /** The communicators on which something waits for any source. */
  public List<Group> awaitingAnySource() {
    return List.copyOf(forAnySource.keySet());
  }

  public @Nullable Transfer longest() {
    Transfer own = pointToPoint.oldest;
    Transfer other = collective.oldest;
    return other == null || (own != null && own.sinceNanos - other.sinceNanos < 0) ? own : other;
  }

  public List<Transfer> oldestOfCollectives(int most) {
    return from(collective.oldest).limit(most).toList();
  }

  public List<Transfer> waitingSince(long nanos) {
    return Stream.of(pointToPoint, collective)
        .flatMap(line -> from(line.oldest).takeWhile(it -> it.hasWaitedSince(nanos)))
        .toList();
  }

  /** The program's transfers that have waited since then, and that no earlier call has counted. */
  public @Nullable Overdue takeOverdue(long nanos) {
    Transfer first = pointToPoint.firstUnreported;
    int count = 0;
    for (Transfer next;
        (next = pointToPoint.firstUnreported) != null && next.hasWaitedSince(nanos);
        count++) {
      pointToPoint.passReported(next);
    }
    return first == null || count == 0 ? null : new Overdue(first, count);
  }

  /** Has {@link #takeOverdue} count all again. Call it right after {@link #see}. */
  public void forgetReports() {
    pointToPoint.firstUnreported = pointToPoint.oldest;
  }

  @SuppressWarnings("NullAway") // The stream ends at the null.
  private static Stream<Transfer> from(@Nullable Transfer first) {
    return Stream.iterate(first, Objects::nonNull, transfer -> transfer.newer);
  }

  private void count(Transfer transfer, int change) {
    if (transfer.awaitedMember == Entry.ANY) {
      count(forAnySource, transfer.group, change);
    } else {
      count(byAwaitedRank, transfer.group.worldRank(transfer.awaitedMember), change);
    }
  }

  private static <K> void count(Map<K, Integer> counts, K key, int change) {
    if (counts.merge(key, change, Integer::sum) == 0) {
      counts.remove(key);
    }
  }
}
