package io.roundhouse.internal.watchdog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import akka.actor.testkit.typed.javadsl.TestInbox;
import io.roundhouse.internal.messaging.Findings;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Observation;
import io.roundhouse.internal.messaging.RelayActor;
import io.roundhouse.internal.messaging.Sighting;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Waits;
import io.roundhouse.internal.rail.TestRails;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.Signature;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

/** The watchdog of one of 8 ranks. The test says what waits, what the time is and who answers. */
class WatchdogActorTest {
  private static final Signature BARRIER = Signature.of(Operation.BARRIER.ordinal(), 0, 0, 0, 0);

  private final CachedNanoClock clock = new CachedNanoClock();
  private final TestInbox<WatchdogActor.Command> self = TestInbox.create();
  private final TestInbox<MessagingActor.Command> messaging = TestInbox.create();
  private final TestInbox<LinkActor.Command> links = TestInbox.create();
  private final TestInbox<RelayActor.Command> relays = TestInbox.create();
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final PrintStream original = System.err;
  private Group world;
  private WatchdogActor actor;

  private void setUp(int rank) {
    world = Group.world(rank, 8);
    actor =
        new WatchdogActor(
            self.getRef(),
            rank,
            other -> "process " + other,
            TestRails.settings("timeouts { stall-report = 10s, operation = 60s }"),
            messaging.getRef(),
            links.getRef(),
            relays.getRef(),
            clock,
            Assertions::fail);
    System.setErr(new PrintStream(log, true, UTF_8));
  }

  @AfterEach
  void restoreLog() {
    System.setErr(original);
  }

  private Sighting inBarrier(int member) {
    return new Sighting(world, member, 0, BARRIER, 0, "receive", Waits.Place.POSTED, "", "");
  }

  private Sighting sending() {
    return new Sighting(world, 1, 5, null, 0, "send", Waits.Place.OFFERED, "", "");
  }

  private static Findings collectives(Sighting... waits) {
    return new Findings(waits.length, waits[0], List.of(waits), null, 0);
  }

  private MessagingActor.Sweep find(WatchdogActor.Command command, Findings found) {
    actor.onMessage(command);
    MessagingActor.Sweep order = (MessagingActor.Sweep) messaging.receiveMessage();
    order.reply().accept(found);
    self.getAllReceived().forEach(actor::onMessage);
    return order;
  }

  private MessagingActor.Sweep sweepAt(long millis, Findings found) {
    clock.update(Duration.ofMillis(millis).toNanos());
    return find(new WatchdogActor.Sweep(), found);
  }

  /** To the first query. */
  private void answer(Notice.Answer.State state, boolean reports, String waitsIn, int... ranks) {
    for (int rank : ranks) {
      actor.onObservation(
          new Observation.Answered(
              new Notice.Answer(0, world.rank(), rank, state, reports, waitsIn)));
    }
  }

  private List<String> logged() {
    return log.toString(UTF_8).lines().filter(line -> line.contains("is stalled in")).toList();
  }

  @Test
  void aStalledCollectiveIsLoggedOnceWhenAllHaveAnswered() {
    setUp(0);
    Findings stuck = collectives(inBarrier(7));
    sweepAt(9_999, stuck);
    assertThat(relays.hasMessages()).isFalse();
    sweepAt(10_000, stuck);
    relays.expectMessage(
        new RelayActor.Spread(world.others(), new Notice.Query(0, 0, Group.WORLD, 0)));
    answer(Notice.Answer.State.ENTERED, false, "", 1, 2, 3);
    answer(Notice.Answer.State.NOT_ENTERED, false, "", 4, 5);
    answer(Notice.Answer.State.LEFT, false, "", 6);
    assertThat(logged()).isEmpty();
    answer(Notice.Answer.State.NOT_ENTERED, false, "a receive", 7);
    sweepAt(30_000, stuck);
    assertThat(relays.hasMessages()).isFalse();
    assertThat(logged())
        .singleElement()
        .asString()
        .contains(
            "barrier #1 on world: ranks 0 to 3 entered; ranks 4, 5 have not, and are running their own code; rank 6 left the job; rank 7 has not, and waits in a receive [world rank 0 is process 0, world rank 4 is process 4");
  }

  @Test
  void aRankThatDoesNotAnswerIsWaitedForOneSecond() {
    setUp(0);
    sweepAt(10_000, new Findings(3, sending(), List.of(), sending(), 3));
    Findings reported = new Findings(3, sending(), List.of(), null, 0);
    sweepAt(10_999, reported);
    assertThat(logged()).isEmpty();
    sweepAt(11_000, reported);
    answer(Notice.Answer.State.NOT_ENTERED, false, "", 1);
    assertThat(logged())
        .singleElement()
        .asString()
        .contains(
            "send(destination 1, tag 5) on world: rank 1 gave no answer (2 more transfer(s) have waited as long)");
  }

  @Test
  void aHigherRankAsksLaterAndLeavesTheLogToALowerOneThatHasAskedToo() {
    setUp(2);
    Findings stuck = collectives(inBarrier(7));
    sweepAt(10_000, stuck);
    sweepAt(10_100, stuck);
    assertThat(relays.hasMessages()).isFalse();
    sweepAt(10_200, stuck);
    assertThat(relays.getAllReceived()).hasSize(1);
    answer(Notice.Answer.State.ENTERED, true, "", 1);
    answer(Notice.Answer.State.ENTERED, false, "", 0, 3, 4, 5, 6, 7);
    sweepAt(20_000, stuck);
    assertThat(logged()).isEmpty();
  }

  @Test
  void aRankThatIsAskedAboutACollectiveAnswersAndDoesNotAskItself() {
    setUp(0);
    actor.onObservation(
        new Observation.Asked(new Notice.Query(4, 3, Group.WORLD, 0), true, inBarrier(7)));
    sweepAt(20_000, collectives(inBarrier(7)));
    assertThat(relays.getAllReceived())
        .containsExactly(
            new RelayActor.Heard(
                0,
                new Notice.Answer(
                    4, 3, 0, Notice.Answer.State.ENTERED, false, "barrier #1 on world")));
  }

  @Test
  void anExplanationOfTwoRanksThatSendFirstGoesToItsReaderAndNotTheLog() {
    setUp(0);
    List<String> read = new ArrayList<>();
    MessagingActor.Sweep order =
        find(new WatchdogActor.Explain(read::add), new Findings(1, sending(), List.of(), null, 0));
    assertThat(order.overdueAfter()).as("it marks nothing as reported").isNull();
    answer(Notice.Answer.State.SENDS_FIRST, false, "a send", 1);
    assertThat(read)
        .singleElement()
        .asString()
        .contains(
            "rank 1 waits in a send. Both ranks send before they receive. A send of more than 1024 bytes");
    assertThat(logged()).isEmpty();
  }

  @Test
  void aCallThatOutlastsASweepShowsItsSignatureOnceToEachRankThatItAwaits() {
    setUp(0);
    Findings stuck = collectives(inBarrier(1), inBarrier(1), inBarrier(4));
    sweepAt(100, stuck);
    assertThat(links.hasMessages()).isFalse();
    sweepAt(200, stuck);
    Notice inquiry = new Notice.Inquiry(Group.WORLD, 0, 0, BARRIER);
    assertThat(links.getAllReceived())
        .containsExactly(new LinkActor.Tell(1, inquiry), new LinkActor.Tell(4, inquiry));
  }

  @Test
  void nothingExpiresBeforeTheDeadline() {
    setUp(0);
    Findings waiting = new Findings(1, sending(), List.of(), null, 0);
    sweepAt(59_999, waiting);
    assertThat(messaging.hasMessages()).isFalse();
    sweepAt(60_000, waiting);
    messaging.expectMessage(new MessagingActor.Expire(0, Duration.ofSeconds(60)));
  }

  @Test
  void reportingAllRepeatsEarlierReportsOnceAndLeavesOutLaterWaits() {
    setUp(0);
    Findings none = new Findings(0, null, List.of(), null, 0);
    actor.onMessage(new WatchdogActor.ReportAll(0));
    assertThat(List.of(sweepAt(1, none), sweepAt(2, none)))
        .extracting(MessagingActor.Sweep::overdueAfter, MessagingActor.Sweep::alsoReported)
        .containsExactly(tuple(Duration.ofMillis(1), true), tuple(Duration.ofMillis(2), false));
  }
}
