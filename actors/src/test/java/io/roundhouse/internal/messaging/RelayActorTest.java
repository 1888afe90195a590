package io.roundhouse.internal.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.TestInbox;
import io.roundhouse.internal.request.FailedRanks;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class RelayActorTest {
  private static final Notice NOTICE = new Notice.Revoke(0, 1, Fault.CANCELLED);

  private final FailedRanks failed = new FailedRanks();
  private final TestInbox<RelayActor.Command> self = TestInbox.create();
  private final TestInbox<LinkActor.Command> links = TestInbox.create();
  private final TestInbox<Observation> watchdog = TestInbox.create();
  private final ArrayDeque<Runnable> later = new ArrayDeque<>();
  private final RelayActor actor =
      new RelayActor(
          new RelayActor.Wiring(
              0, 1024, failed, self.getRef(), links.getRef(), watchdog.getRef(), later::add),
          Assertions::fail);

  private static BitSet ranks(int first, int last) {
    BitSet ranks = new BitSet();
    ranks.set(first, last + 1);
    return ranks;
  }

  private List<LinkActor.Tell> told() {
    return links.getAllReceived().stream().map(LinkActor.Tell.class::cast).toList();
  }

  private void confirm(LinkActor.Tell tell) {
    actor.onMessage(
        new RelayActor.Heard(tell.rank(), new Notice.Relayed(((Notice.Relay) tell.notice()).id())));
  }

  private void losePatience() {
    while (!later.isEmpty()) {
      later.remove().run();
    }
    self.getAllReceived().forEach(actor::onMessage);
  }

  @Test
  void aFewRelaysCoverEveryLivingRankOnce() {
    failed.add(1);
    actor.onMessage(new RelayActor.Spread(ranks(1, 99), NOTICE));
    List<LinkActor.Tell> told = told();
    assertThat(told).hasSize(RelayActor.PARTS);
    assertThat(
            told.stream()
                .flatMapToInt(
                    it ->
                        IntStream.concat(
                            IntStream.of(it.rank()),
                            ((Notice.Relay) it.notice()).ranks().stream())))
        .containsExactlyElementsOf(ranks(2, 99).stream().boxed().toList());
  }

  @Test
  void theNextRankTakesOverFromOneThatDoesNotConfirm() {
    actor.onMessage(new RelayActor.Spread(ranks(1, 3 * RelayActor.PARTS), NOTICE));
    told().stream().skip(1).forEach(this::confirm);
    losePatience();
    assertThat(told())
        .containsExactly(
            new LinkActor.Tell(2, new Notice.Relay(RelayActor.PARTS, ranks(3, 3), NOTICE)));
    losePatience();
    assertThat(told()).containsExactly(new LinkActor.Tell(3, NOTICE));
  }

  @Test
  void aClosingRankWaitsForItsConfirmationsAndThenGivesNone() {
    actor.onMessage(new RelayActor.Spread(ranks(1, 2 * RelayActor.PARTS), NOTICE));
    actor.onMessage(new RelayActor.Finish());
    List<LinkActor.Tell> told = told();
    told.stream().skip(1).forEach(this::confirm);
    assertThat(links.hasMessages()).isFalse();
    confirm(told.getFirst());
    links.expectMessage(new LinkActor.AllTold());
    actor.onMessage(new RelayActor.Heard(5, new Notice.Relay(7, ranks(6, 6), NOTICE)));
    assertThat(told()).containsExactly(new LinkActor.Tell(6, NOTICE));
  }

  @Test
  void anAnswerGoesBackTheWayThatItsQueryFirstCame() {
    Notice.Query query = new Notice.Query(4, 9, 0, 1);
    actor.onMessage(new RelayActor.Heard(5, query));
    actor.onMessage(new RelayActor.Heard(6, query));
    Notice.Answer answer = new Notice.Answer(4, 9, 2, Notice.Answer.State.ENTERED, false, "");
    actor.onMessage(new RelayActor.Heard(2, answer));
    assertThat(told()).containsExactly(new LinkActor.Tell(5, answer));
  }

  @Test
  void aQueryForAFailedRankIsAnsweredInItsPlace() {
    failed.add(1);
    actor.onMessage(new RelayActor.Spread(ranks(1, 1), new Notice.Query(4, 0, 0, 1)));
    watchdog.expectMessage(
        new Observation.Answered(new Notice.Answer(4, 0, 1, Notice.Answer.State.LEFT, false, "")));
    assertThat(told()).isEmpty();
  }
}
