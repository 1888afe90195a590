package io.roundhouse.internal.watchdog;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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

  private final int rank;
  private final ActorRef<MessagingActor.Command> messaging;
  private final Map<Long, StallReport> asking = new HashMap<>();
  private final Map<StallReport, Consumer<String>> readers = new HashMap<>();
  private final Set<CollectiveId> reportedHere = new HashSet<>();

  /** The collectives that some rank reports. */
  private final Set<CollectiveId> covered = new HashSet<>();

  private final long startNanos;

  /** Sends, receives and probes that have waited since then, or longer, have been reported. */
  private long coveredNanos;

  private long thresholdNanos;
  private long queries;
  private int sweepsOverdue;
  private String agreeing = "";

  Stalls(int rank, ActorRef<MessagingActor.Command> messaging, Duration threshold, long now) {
    this.rank = rank;
    this.messaging = messaging;
    thresholdNanos = threshold.toNanos();
    startNanos = now - 1;
    coveredNanos = startNanos;
  }

  /** From now on everything that waits is reported, also what has been before. */
  void reportAll() {
    thresholdNanos = 1;
    coveredNanos = startNanos;
    covered.clear();
    reportedHere.clear();
  }

  void onAgreeing(String motion) {
    agreeing = motion;
  }

  /** Reports the longest wait, however short, to the reader instead of the log. */
  void explain(List<Waits.Wait> waiting, Consumer<String> reader, long now) {
    if (waiting.isEmpty()) {
      reader.accept(agreeing);
      return;
    }
    StallReport report = new StallReport(waiting.getFirst(), countOthers(waiting), now);
    readers.put(report, reader);
    ask(report);
  }

  /** The waits that a sweep needs. The filter runs in another actor, so it holds only values. */
  Waits.Filter filter(long now) {
    long after = coveredNanos;
    long threshold = thresholdNanos;
    return (collective, since) -> collective || (since - after > 0 && now - since >= threshold);
  }

  void sweep(List<Waits.Wait> waiting, long now) {
    Predicate<StallReport> givenUp = report -> now - report.askedNanos >= PATIENCE_NANOS;
    asking.values().stream().filter(givenUp).forEach(this::publish);
    asking.values().removeIf(givenUp);
    Set<CollectiveId> live = new HashSet<>();
    List<Waits.Wait> overdue = new ArrayList<>();
    for (Waits.Wait wait : waiting) {
      boolean isNew = wait.sinceNanos() - coveredNanos > 0;
      if (wait.call() != null) {
        live.add(CollectiveId.of(wait));
        isNew = !covered.contains(CollectiveId.of(wait));
      }
      if (isNew && now - wait.sinceNanos() >= thresholdNanos) {
        overdue.add(wait);
      }
    }
    covered.retainAll(live);
    reportedHere.retainAll(live);
    if (overdue.isEmpty()) {
      sweepsOverdue = 0;
      return;
    }
    Waits.Wait oldest = overdue.getFirst();
    int turn =
        oldest.call() == null
            ? 0
            : Integer.SIZE - Integer.numberOfLeadingZeros(oldest.group().rank());
    if (sweepsOverdue++ >= turn) {
      sweepsOverdue = 0;
      // A hundred thousand stalled receives get one line.
      overdue.stream()
          .filter(wait -> wait.call() != null)
          .map(CollectiveId::of)
          .forEach(covered::add);
      coveredNanos = now - thresholdNanos;
      ask(new StallReport(oldest, countOthers(overdue), now));
    }
  }

  void onQuery(Observation.Asked asked) {
    Notice.Query query = asked.query();
    CollectiveId collective = new CollectiveId(query.context(), query.collective());
    if (query.collective() != NO_COLLECTIVE) {
      covered.add(collective);
    }
    String waitsIn = asked.longest() == null ? agreeing : asked.longest().describe();
    Notice answer =
        new Notice.Answer(
            query.id(),
            query.member(),
            asked.entered(),
            reportedHere.contains(collective),
            waitsIn);
    messaging.tell(new MessagingActor.Tell(asked.peer(), answer));
  }

  /** Adds what a query has found to its report, unless that has been published. */
  void update(long query, Consumer<StallReport> change) {
    StallReport report = asking.get(query);
    if (report != null) {
      change.accept(report);
      if (report.isComplete()) {
        asking.remove(query);
        publish(report);
      }
    }
  }

  private void ask(StallReport report) {
    Waits.Wait wait = report.wait;
    Group group = wait.group();
    long id = queries++;
    long collective = wait.call() == null ? NO_COLLECTIVE : wait.tag();
    if (wait.call() != null) {
      reportedHere.add(CollectiveId.of(wait));
    }
    IntStream needed =
        wait.call() != null ? IntStream.range(0, group.size()) : IntStream.of(wait.member());
    for (int member : needed.filter(each -> each != Entry.ANY && each != group.rank()).toArray()) {
      report.onAsked(member);
      messaging.tell(
          new MessagingActor.Ask(
              group.worldRank(member), new Notice.Query(id, member, group.context(), collective)));
    }
    asking.put(id, report);
    update(id, _ -> {});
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

  /** The waits that are not the first, nor part of its collective. */
  private static int countOthers(List<Waits.Wait> waiting) {
    Waits.Wait first = waiting.getFirst();
    return (int)
        waiting.stream()
            .skip(1)
            .filter(
                wait ->
                    first.call() == null
                        || wait.call() == null
                        || !CollectiveId.of(wait).equals(CollectiveId.of(first)))
            .count();
  }
}
