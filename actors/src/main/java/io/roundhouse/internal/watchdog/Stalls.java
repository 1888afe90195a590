package io.roundhouse.internal.watchdog;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.messaging.WaitList;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.transfer.Wait;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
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
  private static final int MOST_LOCATED = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** In a larger communicator the query is relayed, and may have to go round a paused rank. */
  private static final int MOST_ASKED_DIRECTLY = 9;

  private static final Duration RELAYED_PATIENCE = Duration.ofSeconds(3);

  private final int rank;
  private final IntFunction<String> processOf;
  private final int eagerLimit;
  private final ActorRef<MessagingActor.Command> messaging;
  private final Map<Long, StallReport> asking = new HashMap<>();
  private final Map<StallReport, Consumer<String>> readers = new HashMap<>();
  private final Set<CollectiveId> reportedHere = new HashSet<>();

  /** The collectives that some rank reports. */
  private final Set<CollectiveId> covered = new HashSet<>();

  private Duration threshold;
  private long queries;
  private int sweepsOverdue;
  private String agreeing = "";

  Stalls(
      int rank,
      IntFunction<String> processOf,
      ActorRef<MessagingActor.Command> messaging,
      Settings settings) {
    this.processOf = processOf;
    this.rank = rank;
    this.messaging = messaging;
    eagerLimit = settings.messages().eagerLimit();
    threshold = settings.timeouts().stallReport();
  }

  Duration threshold() {
    return threshold;
  }

  /**
   * From now on everything that waits is reported, also what has been before, and without delay.
   */
  void reportAll() {
    threshold = Duration.ofNanos(1);
    covered.clear();
    reportedHere.clear();
  }

  void onAgreeing(String motion) {
    agreeing = motion;
  }

  /** Reports the longest wait, however short, to the reader instead of the log. */
  void explain(WaitList waiting, Consumer<String> reader, long now) {
    Wait longest = waiting.longest();
    if (longest == null) {
      reader.accept(agreeing);
      return;
    }
    StallReport report =
        report(longest, waiting.count() - transfersOf(longest, waiting.collectives()), now);
    readers.put(report, reader);
    ask(report);
  }

  void sweep(WaitList waiting, long now) {
    Predicate<StallReport> givenUp = report -> now - report.giveUpNanos >= 0;
    asking.values().stream().filter(givenUp).forEach(this::publish);
    asking.values().removeIf(givenUp);
    if (waiting.overdue() != null) {
      // A hundred thousand stalled receives get one line.
      ask(report(waiting.overdue(), waiting.overdueCount() - 1, now));
    }
    sweepCollectives(waiting.collectives(), now);
  }

  void onQuery(Observation.Asked asked) {
    Notice.Query query = asked.query();
    CollectiveId collective = new CollectiveId(query.context(), query.collective());
    if (query.collective() != NO_COLLECTIVE) {
      covered.add(collective);
    }
    Wait longest = asked.longest();
    Notice.Answer.State state =
        longest != null && longest.awaitsReceive()
            ? Notice.Answer.State.SENDS_FIRST
            : Notice.Answer.State.NOT_ENTERED;
    String waitsIn =
        longest == null
            ? agreeing
            : longest.describe()
                + (longest.hint().isEmpty() ? "" : " [" + longest.hint().strip() + "]");
    messaging.tell(
        new MessagingActor.Reply(
            new Notice.Answer(
                query.id(),
                query.asker(),
                rank,
                asked.entered() ? Notice.Answer.State.ENTERED : state,
                reportedHere.contains(collective),
                waitsIn)));
  }

  /** Adds it to its report, unless that has been published. */
  void onAnswer(Notice.Answer answer) {
    StallReport report = asking.get(answer.id());
    if (report != null) {
      report.onAnswer(answer);
      if (report.isComplete()) {
        asking.remove(answer.id());
        publish(report);
      }
    }
  }

  private void sweepCollectives(List<Wait> waiting, long now) {
    Set<CollectiveId> live = waiting.stream().map(CollectiveId::of).collect(Collectors.toSet());
    covered.retainAll(live);
    reportedHere.retainAll(live);
    List<Wait> overdue =
        waiting.stream()
            .filter(
                wait ->
                    !covered.contains(CollectiveId.of(wait))
                        && now - wait.sinceNanos() >= threshold.toNanos())
            .toList();
    if (overdue.isEmpty()) {
      sweepsOverdue = 0;
      return;
    }
    Wait oldest = overdue.getFirst();
    if (sweepsOverdue++ >= Integer.SIZE - Integer.numberOfLeadingZeros(oldest.group().rank())) {
      sweepsOverdue = 0;
      overdue.stream().map(CollectiveId::of).forEach(covered::add);
      ask(report(oldest, overdue.size() - transfersOf(oldest, overdue), now));
    }
  }

  private StallReport report(Wait wait, int others, long now) {
    boolean waitsForRelays =
        wait.call() != null
            && wait.group().size() > MOST_ASKED_DIRECTLY
            && threshold.toMillis() > 0;
    return new StallReport(
        wait, others, now + (waitsForRelays ? RELAYED_PATIENCE : PATIENCE).toNanos());
  }

  private void ask(StallReport report) {
    Wait wait = report.wait;
    if (wait.call() != null) {
      reportedHere.add(CollectiveId.of(wait));
    }
    if (report.isComplete()) {
      publish(report);
      return;
    }
    long id = queries++;
    asking.put(id, report);
    messaging.tell(
        new MessagingActor.Ask(
            report.unanswered(),
            new Notice.Query(
                id,
                rank,
                wait.group().context(),
                wait.call() == null ? NO_COLLECTIVE : wait.tag())));
  }

  /** Where to look with jstack or a debugger. */
  private String processes(StallReport report) {
    return IntStream.concat(IntStream.of(rank), report.suspects().limit(MOST_LOCATED))
        .mapToObj(other -> "world rank " + other + " is " + processOf.apply(other))
        .collect(Collectors.joining(", "));
  }

  private void publish(StallReport report) {
    Consumer<String> reader = readers.remove(report);
    String text = report.describe(eagerLimit);
    if (reader != null) {
      reader.accept(text);
    } else if (!report.isSuperseded()) {
      LOG.warn("Rank {} is stalled in {} [{}]", rank, text, processes(report));
      Recorded.incident(rank, "stalled in " + text);
    }
  }

  /** How many of the waits the first one's operation accounts for. */
  private static int transfersOf(Wait first, List<Wait> ofCollectives) {
    return first.call() == null
        ? 1
        : (int)
            ofCollectives.stream()
                .filter(wait -> CollectiveId.of(wait).equals(CollectiveId.of(first)))
                .count();
  }
}
