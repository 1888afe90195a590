package io.roundhouse.internal.matching;

import io.roundhouse.internal.matching.Waits.Wait;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs an operation that has waited too long, with what the ranks that it needs are doing. Of the
 * ranks that are stuck in one collective, the first to ask the others logs it; higher ranks let
 * more sweeps pass before they ask, so few do.
 */
final class Stalls {
  private static final Logger LOG = LoggerFactory.getLogger("io.roundhouse.Stalls");
  private static final long NO_COLLECTIVE = -1;
  private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

  private record Collective(long context, long sequence) {}

  private final int rank;
  private final Peers peers;
  private final Waits waits;
  private final Agreements agreements;
  private final Groups groups;
  private final Map<Long, StallReport> asking = new HashMap<>();
  private final Map<StallReport, Consumer<String>> readers = new HashMap<>();
  private final Set<Collective> reportedHere = new HashSet<>();

  /** The collectives that some rank reports. */
  private final Set<Object> covered = new HashSet<>();

  private final long startNanos = System.nanoTime() - 1;

  /** Sends, receives and probes that have waited since then, or longer, have been reported. */
  private long coveredNanos = startNanos;

  private long thresholdNanos;
  private long queries;
  private int sweepsOverdue;

  Stalls(
      int rank,
      Peers peers,
      Waits waits,
      Agreements agreements,
      Groups groups,
      Duration threshold) {
    this.rank = rank;
    this.peers = peers;
    this.waits = waits;
    this.agreements = agreements;
    this.groups = groups;
    thresholdNanos = threshold.toNanos();
  }

  /** From now on everything that waits is reported, also what has been before. */
  void reportAll() {
    thresholdNanos = 1;
    coveredNanos = startNanos;
    covered.clear();
    reportedHere.clear();
  }

  /** Reports the longest wait, however short, to the reader instead of the log. */
  void explain(Consumer<String> reader) {
    long now = System.nanoTime();
    List<Wait> waiting = waits.all(now);
    if (waiting.isEmpty()) {
      reader.accept(longestWait());
      return;
    }
    Wait oldest = waiting.getFirst();
    StallReport report = new StallReport(oldest, countOthers(waiting, oldest), now);
    readers.put(report, reader);
    ask(report);
  }

  /** The waits that a sweep needs. */
  Waits.Filter filter(long now) {
    return (collective, since) ->
        collective || (since - coveredNanos > 0 && now - since >= thresholdNanos);
  }

  void sweep(List<Wait> waiting, long now) {
    Predicate<StallReport> givenUp = report -> now - report.askedNanos >= PATIENCE_NANOS;
    asking.values().stream().filter(givenUp).forEach(this::publish);
    asking.values().removeIf(givenUp);
    if (!covered.isEmpty()) {
      Set<Object> live = waiting.stream().map(Stalls::key).collect(Collectors.toSet());
      covered.retainAll(live);
      reportedHere.retainAll(live);
    }
    List<Wait> overdue =
        waiting.stream()
            .takeWhile(wait -> now - wait.sinceNanos() >= thresholdNanos)
            .filter(wait -> !covered.contains(key(wait)))
            .toList();
    if (overdue.isEmpty()) {
      sweepsOverdue = 0;
      return;
    }
    Wait oldest = overdue.getFirst();
    int turn =
        oldest.call() == null
            ? 0
            : Integer.SIZE - Integer.numberOfLeadingZeros(oldest.group().rank());
    if (sweepsOverdue++ >= turn) {
      sweepsOverdue = 0;
      // A hundred thousand stalled receives get one line.
      overdue.stream().filter(wait -> wait.call() != null).map(Stalls::key).forEach(covered::add);
      coveredNanos = now - thresholdNanos;
      ask(new StallReport(oldest, countOthers(overdue, oldest), now));
    }
  }

  void onQuery(Peer peer, Notice.Query query) {
    Collective collective = new Collective(query.context(), query.collective());
    boolean entered = false;
    if (query.collective() != NO_COLLECTIVE) {
      Group group = groups.find(query.context());
      entered = group != null && group.history().find(query.collective()) != null;
      covered.add(collective);
    }
    peer.tell(
        new Notice.Answer(
            query.id(), query.member(), entered, reportedHere.contains(collective), longestWait()));
  }

  void onAnswer(Notice.Answer answer) {
    StallReport report = asking.get(answer.id());
    if (report != null) {
      report.onAnswer(answer);
      if (report.isComplete()) {
        publish(report);
        asking.remove(answer.id());
      }
    }
  }

  private void ask(StallReport report) {
    Wait wait = report.wait;
    Group group = wait.group();
    long id = queries++;
    long collective = wait.call() == null ? NO_COLLECTIVE : wait.tag();
    if (wait.call() != null) {
      reportedHere.add(new Collective(group.context(), collective));
    }
    IntStream needed =
        wait.call() != null ? IntStream.range(0, group.size()) : IntStream.of(wait.peer());
    for (int member : needed.filter(each -> each != Entry.ANY && each != group.rank()).toArray()) {
      Peer peer = peers.get(group.worldRank(member));
      if (peer.departure == null) {
        report.onAsked(member);
        peer.tell(new Notice.Query(id, member, group.context(), collective));
      } else {
        report.onDeparted(member);
      }
    }
    if (report.isComplete()) {
      publish(report);
    } else {
      asking.put(id, report);
    }
  }

  private String longestWait() {
    return waits.all(System.nanoTime()).stream()
        .map(Wait::describe)
        .findFirst()
        .or(() -> agreements.pending().stream().map(Object::toString).findFirst())
        .orElse("");
  }

  private void publish(StallReport report) {
    Consumer<String> reader = readers.remove(report);
    if (reader != null) {
      reader.accept(report.toString());
    } else if (!report.isSuperseded()) {
      LOG.warn("Rank {} is stalled in {}", rank, report);
      Recorded.incident(rank, "stalled in " + report);
    }
  }

  private static int countOthers(List<Wait> waiting, Wait oldest) {
    return (int) waiting.stream().filter(wait -> !key(wait).equals(key(oldest))).count();
  }

  private static Object key(Wait wait) {
    return wait.call() == null
        ? wait.transfer()
        : new Collective(wait.group().context(), wait.tag());
  }
}
