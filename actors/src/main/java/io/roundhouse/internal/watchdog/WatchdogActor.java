package io.roundhouse.internal.watchdog;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.messaging.Findings;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.messaging.RelayActor;
import io.roundhouse.internal.messaging.Sighting;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Looks at what waits, once a sweep: for a mismatch, a stall or a deadline.
 *
 * <p>It logs an operation that has waited too long, with what the ranks that it needs are doing. Of
 * the ranks that are stuck in one collective, the first to ask the others logs it; higher ranks let
 * more sweeps pass before they ask, so few do.
 */
public final class WatchdogActor extends LoopActor<WatchdogActor.Command> {
  /** The watchdog's protocol, beside the messaging actor's {@link Observation}s. */
  public sealed interface Command {}

  /** Looks at what waits. */
  public record Sweep() implements Command {}

  /** Makes the following sweeps report all that was waiting at that time, and nothing else. */
  public record ReportAll(long sinceNanos) implements Command {}

  /** Asks for the stall report of the longest wait, which is empty if nothing waits. */
  public record Explain(Consumer<String> reader) implements Command {}

  /** The answer to a sweep, or with a reader, to an {@link Explain}. */
  private record Listed(Findings found, long now, @Nullable Consumer<String> reader)
      implements Command {}

  /** One call of a collective, by which its members speak of it. */
  private record CollectiveId(long context, long sequence) {
    static CollectiveId of(Sighting wait) {
      return new CollectiveId(wait.group().context(), wait.tag());
    }
  }

  private static final Logger LOG = Logging.of("io.roundhouse.Stalls");

  private static final int MOST_LOCATED = 4;
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  /** In a larger communicator the query is relayed, and may have to go round a paused rank. */
  private static final int MOST_ASKED_DIRECTLY = RelayActor.PARTS + 1;

  private static final Duration RELAYED_PATIENCE = Duration.ofSeconds(3);
  private static final int MOST_INQUIRIES_PER_SWEEP = 64;

  private final ActorRef<Command> self;
  private final int rank;
  private final IntFunction<String> processOf;
  private final Settings settings;
  private final ActorRef<MessagingActor.Command> messaging;
  private final ActorRef<LinkActor.Command> links;
  private final ActorRef<RelayActor.Command> relays;
  private final NanoClock clock;
  private final Map<Long, StallReport> asking = new HashMap<>();
  private final Set<CollectiveId> reportedHere = new HashSet<>();

  /** The collectives that some rank reports. */
  private final Set<CollectiveId> covered = new HashSet<>();

  private Duration threshold;
  private @Nullable Long reportsAllSince;
  private long queries;
  private int sweepsOverdue;
  private String agreeing = "";
  private Set<CollectiveId> waitedAtLastSweep = Set.of();
  private boolean reportsAgain;

  public WatchdogActor(
      ActorRef<Command> self,
      int rank,
      IntFunction<String> processOf,
      Settings settings,
      ActorRef<MessagingActor.Command> messaging,
      ActorRef<LinkActor.Command> links,
      ActorRef<RelayActor.Command> relays,
      NanoClock clock,
      Consumer<Throwable> faults) {
    super(faults);
    this.self = self;
    this.rank = rank;
    this.processOf = processOf;
    this.settings = settings;
    this.messaging = messaging;
    this.links = links;
    this.relays = relays;
    this.clock = clock;
    threshold = settings.timeouts().stallReport();
  }

  @Override
  public void onMessage(Command command) {
    switch (command) {
      case Sweep() -> list(null);
      case Explain(Consumer<String> reader) -> list(reader);
      case ReportAll(long sinceNanos) -> {
        reportsAllSince = sinceNanos;
        covered.clear();
        reportedHere.clear();
        reportsAgain = true;
      }

      case Listed(Findings found, long now, Consumer<String> reader) -> {
        if (reader == null) {
          sweep(found, now);
        } else {
          explain(found, reader, now);
        }
      }
    }
  }

  public void onObservation(Observation observation) {
    switch (observation) {
      case Observation.Agreeing(String motion) -> agreeing = motion;
      case Observation.Asked asked -> onQuery(asked);
      case Observation.Answered(Notice.Answer answer) -> onAnswer(answer);
    }
  }

  private void list(@Nullable Consumer<String> reader) {
    long now = clock.nanoTime();
    if (reportsAllSince != null) {
      threshold = Duration.ofNanos(now - reportsAllSince);
    }
    Duration overdueAfter = reader == null ? threshold : null;
    messaging.tell(
        new MessagingActor.Sweep(
            now, overdueAfter, reportsAgain, found -> self.tell(new Listed(found, now, reader))));
    reportsAgain = false;
  }

  private void sweep(Findings found, long now) {
    Map<CollectiveId, List<Sighting>> collectives = new LinkedHashMap<>();
    for (Sighting wait : found.collectives()) {
      collectives.computeIfAbsent(CollectiveId.of(wait), _ -> new ArrayList<>()).add(wait);
    }
    int left = MOST_INQUIRIES_PER_SWEEP;
    for (Map.Entry<CollectiveId, List<Sighting>> entry : collectives.entrySet()) {
      if (waitedAtLastSweep.contains(entry.getKey()) && left-- > 0) {
        inquire(entry.getValue());
      }
    }
    waitedAtLastSweep = collectives.keySet();
    covered.retainAll(collectives.keySet());
    reportedHere.retainAll(collectives.keySet());
    Predicate<StallReport> givenUp = report -> now - report.giveUpNanos >= 0;
    asking.values().stream().filter(givenUp).forEach(this::publish);
    asking.values().removeIf(givenUp);
    if (found.overdue() != null) {
      // A hundred thousand stalled receives get one line.
      ask(report(found.overdue(), found.overdueCount() - 1, now));
    }
    sweepCollectives(found.collectives(), now);
    Sighting longest = found.longest();
    Duration limit = settings.timeouts().operation().orElse(null);
    if (longest != null && limit != null && now - longest.sinceNanos() >= limit.toNanos()) {
      messaging.tell(new MessagingActor.Expire(now - limit.toNanos(), limit));
    }
  }

  /**
   * Finds disagreements on a collective in which no message arrives. A call that has waited since
   * the last sweep shows its signature to the ranks that it waits for: if they all agreed, it would
   * not be stuck.
   */
  private void inquire(List<Sighting> stuck) {
    Sighting any = stuck.getFirst();
    Group group = any.group();
    Notice inquiry =
        new Notice.Inquiry(
            group.context(), any.tag(), group.rank(), Objects.requireNonNull(any.call()));
    stuck.stream()
        .mapToInt(Sighting::member)
        .distinct()
        .forEach(member -> links.tell(new LinkActor.Tell(group.worldRank(member), inquiry)));
  }

  /** Reports the longest wait, however short, to the reader instead of the log. */
  private void explain(Findings waiting, Consumer<String> reader, long now) {
    Sighting longest = waiting.longest();
    if (longest == null) {
      reader.accept(agreeing);
      return;
    }
    StallReport report =
        report(longest, waiting.count() - transfersOf(longest, waiting.collectives()), now);
    report.reader = reader;
    ask(report);
  }

  private void onQuery(Observation.Asked asked) {
    Notice.Query query = asked.query();
    CollectiveId collective = new CollectiveId(query.context(), query.collective());
    if (query.collective() != Notice.Query.NO_COLLECTIVE) {
      covered.add(collective);
    }
    Sighting longest = asked.longest();
    Notice.Answer.State state =
        longest != null && longest.awaitsReceive()
            ? Notice.Answer.State.SENDS_FIRST
            : Notice.Answer.State.NOT_ENTERED;
    String waitsIn =
        longest == null
            ? agreeing
            : longest.describe()
                + (longest.hint().isEmpty() ? "" : " [" + longest.hint().strip() + "]");
    relays.tell(
        new RelayActor.Heard(
            rank,
            new Notice.Answer(
                query.id(),
                query.asker(),
                rank,
                asked.entered() ? Notice.Answer.State.ENTERED : state,
                reportedHere.contains(collective),
                waitsIn)));
  }

  /** Adds it to its report, unless that has been published. */
  private void onAnswer(Notice.Answer answer) {
    StallReport report = asking.get(answer.id());
    if (report != null) {
      report.onAnswer(answer);
      if (report.isComplete()) {
        asking.remove(answer.id());
        publish(report);
      }
    }
  }

  private void sweepCollectives(List<Sighting> waiting, long now) {

    List<Sighting> overdue =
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
    Sighting oldest = overdue.getFirst();
    if (sweepsOverdue++ >= Integer.SIZE - Integer.numberOfLeadingZeros(oldest.group().rank())) {
      sweepsOverdue = 0;
      overdue.stream().map(CollectiveId::of).forEach(covered::add);
      ask(report(oldest, overdue.size() - transfersOf(oldest, overdue), now));
    }
  }

  private StallReport report(Sighting wait, int others, long now) {
    boolean waitsForRelays =
        wait.call() != null && wait.group().size() > MOST_ASKED_DIRECTLY && reportsAllSince == null;
    return new StallReport(
        wait, others, now + (waitsForRelays ? RELAYED_PATIENCE : PATIENCE).toNanos());
  }

  private void ask(StallReport report) {
    Sighting wait = report.wait;
    if (wait.call() != null) {
      reportedHere.add(CollectiveId.of(wait));
    }
    if (report.isComplete()) {
      publish(report);
      return;
    }
    long id = queries++;
    asking.put(id, report);
    relays.tell(
        new RelayActor.Spread(
            report.unanswered(),
            new Notice.Query(
                id,
                rank,
                wait.group().context(),
                wait.call() == null ? Notice.Query.NO_COLLECTIVE : wait.tag())));
  }

  /** Where to look with jstack or a debugger. */
  private String processes(StallReport report) {
    return IntStream.concat(IntStream.of(rank), report.suspects().limit(MOST_LOCATED))
        .mapToObj(other -> "world rank " + other + " is " + processOf.apply(other))
        .collect(Collectors.joining(", "));
  }

  private void publish(StallReport report) {

    String text = report.describe(settings.messages().eagerLimit());
    if (report.reader != null) {
      report.reader.accept(text);
    } else if (!report.isSuperseded()) {
      LOG.warn("Rank {} is stalled in {} [{}]", rank, text, processes(report));
      Recorded.incident(rank, "stalled in " + text);
    }
  }

  /** How many of the waits the first one's operation accounts for. */
  private static int transfersOf(Sighting first, List<Sighting> ofCollectives) {
    return first.call() == null
        ? 1
        : (int)
            ofCollectives.stream()
                .filter(wait -> CollectiveId.of(wait).equals(CollectiveId.of(first)))
                .count();
  }
}
