package io.roundhouse.internal.operation;

import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.match.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that waits for another rank, oldest first. Only sweeps read the clock, and a sweep costs what
 * is new or due, however much waits. A transfer leaves by itself when it ends.
 */
public final class Waits {
  private static final long UNSEEN = Long.MIN_VALUE;

  /** Where a transfer waits. */
  public enum Place {
    /** A receive or probe without a message, or a seat at a board. */
    POSTED,
    /** A send without credit, a link or room in a ring. */
    QUEUED,
    /** A large send without a receive. */
    OFFERED,
    /** A large message of which no chunk moves. */
    MATCHED
  }

  /** One transfer's wait. */
  public final class Wait extends Chain.Node {
    public final Transfer<?> transfer;
    public final Place place;

    /** The member that it waits for, which is known once a wildcard has matched. */
    public final int member;

    /** The number of its large message, if it has one. */
    public final long message;

    /** When a sweep first saw it. */
    public long sinceNanos = UNSEEN;

    private Chain<Wait> line;

    private Wait(Transfer<?> transfer, Place place, int member, long message) {
      this.transfer = transfer;
      this.place = place;
      this.member = member;
      this.message = message;
      line = transfer.run == null ? unreported : collective;
    }

    /** The rank in the job that it waits for. It must not be an unmatched wildcard. */
    public int peer() {
      return transfer.context.group.worldRank(member);
    }

    /** Whether a sweep at or before that time found it waiting. */
    public boolean hasLastedSince(long nanos) {
      return sinceNanos != UNSEEN && sinceNanos - nanos <= 0;
    }

    void leave() {
      line.remove(this);
      transfer.wait = null;
      if (place != Place.POSTED) {
        away().remove(this);
      }
      if (sinceNanos != UNSEEN) {
        count(this, -1);
      }
    }

    private Set<Wait> away() {
      return transfer.run == null ? transfer.context.away : transfer.run.runner.away();
    }

    private void moveTo(Chain<Wait> other) {
      line.remove(this);
      line = other;
      line.add(this);
    }
  }

  private final Chain<Wait> collective = new Chain<>();

  // The program's own transfers, by whether a stall report has covered them.
  private Chain<Wait> reported = new Chain<>();
  private Chain<Wait> unreported = new Chain<>();

  // These count the waits that a sweep has seen.
  private final Map<Integer, Integer> byPeer = new HashMap<>();
  private final Map<Context, Integer> forAnySource = new HashMap<>();

  /** Starts its wait, or starts it anew. */
  public void add(Transfer<?> transfer, Place place, int member, long message) {
    remove(transfer);
    if (!transfer.ended) {
      Wait wait = new Wait(transfer, place, member, message);
      transfer.wait = wait;
      wait.line.add(wait);
      if (place != Place.POSTED) {
        wait.away().add(wait);
      }
    }
  }

  /** For one that goes on without another rank. */
  public void remove(Transfer<?> transfer) {
    if (transfer.wait != null) {
      transfer.wait.leave();
    }
  }

  /** Notes the time on what is new. The methods below speak only of what this has seen. */
  public void see(Iterable<Context> contexts, long now) {
    for (Context context : contexts) {
      see(context.pointToPoint.receives());
      see(context.collective.receives());
      see(context.probes);
      context.seats.see(this);
    }
    for (Chain<Wait> line : List.of(unreported, collective)) {
      for (Wait wait = line.firstOfNewest(it -> it.sinceNanos == UNSEEN);
          wait != null;
          wait = line.after(wait)) {
        wait.sinceNanos = now;
        count(wait, 1);
      }
    }
  }

  private <W extends Wanted<?>> void see(Chain<W> posted) {
    for (W wanted = posted.firstOfNewest(it -> it.wait == null);
        wanted != null;
        wanted = posted.after(wanted)) {
      add(wanted, Place.POSTED, wanted.member, 0);
    }
  }

  public int size() {
    return reported.size() + unreported.size() + collective.size();
  }

  public List<Integer> awaitedPeers() {
    return List.copyOf(byPeer.keySet());
  }

  /** The communicators on which something waits for any source. */
  public List<Context> awaitingAnySource() {
    return List.copyOf(forAnySource.keySet());
  }

  public @Nullable Wait longest() {
    Wait own = reported.isEmpty() ? unreported.first() : reported.first();
    Wait other = collective.first();
    return other == null || (own != null && own.sinceNanos - other.sinceNanos < 0) ? own : other;
  }

  public List<Wait> oldestOfCollectives(int most) {
    List<Wait> oldest = new ArrayList<>();
    for (Wait wait = collective.first();
        wait != null && oldest.size() < most;
        wait = collective.after(wait)) {
      oldest.add(wait);
    }
    return oldest;
  }

  public List<Wait> lastingSince(long nanos) {
    return Stream.of(reported, unreported, collective)
        .flatMap(line -> line.stream().takeWhile(it -> it.hasLastedSince(nanos)))
        .toList();
  }

  /** The program's transfers that have waited since then, and that no earlier call has returned. */
  public List<Wait> takeOverdue(long nanos) {
    List<Wait> overdue = new ArrayList<>();
    for (Wait wait; (wait = unreported.first()) != null && wait.hasLastedSince(nanos); ) {
      wait.moveTo(reported);
      overdue.add(wait);
    }
    return overdue;
  }

  /** Has {@link #takeOverdue} return all again. */
  public void forgetReports() {
    for (Wait wait; (wait = unreported.first()) != null; ) {
      wait.moveTo(reported);
    }
    unreported = reported;
    reported = new Chain<>();
  }

  private void count(Wait wait, int change) {
    if (wait.member == Entry.ANY) {
      count(forAnySource, wait.transfer.context, change);
    } else {
      count(byPeer, wait.peer(), change);
    }
  }

  private static <K> void count(Map<K, Integer> counts, K key, int change) {
    if (counts.merge(key, change, Integer::sum) == 0) {
      counts.remove(key);
    }
  }
}
