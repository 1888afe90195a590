package io.roundhouse.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.rail.TestRails;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.LinkSignal;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Health and failover of two rails to one peer, on a clock that the test moves. */
class HealthTest {
  private static final long TICK = Duration.ofMillis(100).toNanos();
  private static final RailActor.Close SILENT =
      new RailActor.Close(1, 0, "it was silent for 800 ms", true);

  private final TestRails rails = new TestRails(0, 2, 2, "timeouts.unreachable = 10s");
  private final Peer peer = rails.peer(1);
  private final Routes routes = peer.routes;
  private final Health health = new Health(0, rails.settings, rails.clock);
  private boolean othersWait;

  /**
   * There is traffic all along, and the given rails answer. Returns whether the peer is in reach.
   */
  private boolean tick(int ticks, int... answering) {
    boolean inReach = true;
    for (int i = 0; i < ticks; i++) {
      rails.clock.advance(TICK);
      routes.markActive();
      health.onTick(rails.clock.nanoTime());
      inReach = health.check(routes, othersWait);
      for (int rail : answering) {
        routes.on(rail).onHeard();
        routes.on(rail).onPong(routes.on(rail).lane().link, rails.clock.nanoTime());
      }
    }
    return inReach;
  }

  private void down(int rail, long epoch) {
    RailEvent.LinkDown link =
        new RailEvent.LinkDown(1, rail, epoch, "a test", false, List.of(), List.of(), 0);
    routes.on(rail).stopUsing(epoch);
    health.onLinkDown(routes.on(rail), link);
    health.report(routes.on(rail), link);
  }

  @Test
  void aRailThatIsSilentWhileAnotherIsHeardIsGivenUp() {
    tick(8, 0);
    assertThat(TestRails.link(peer, 1).takeDecoded()).containsExactly(LinkSignal.PING);
    assertThat(rails.toldRail(1)).isEmpty();
    tick(1, 0);
    assertThat(rails.toldRail(1)).containsExactly(SILENT);
    assertThat(routes.all()).extracting(Route::isUp).containsExactly(true, false);
  }

  @Test
  void silenceOnAllRailsIsAPauseUpToTheLimit() {
    assertThat(tick(101)).isTrue();
    assertThat(routes.all()).allMatch(Route::isUp);
    assertThat(tick(1)).isFalse();
  }

  @Test
  void thisRanksOwnPauseCountsAgainstNobody() {
    tick(1, 0);
    rails.clock.advance(Duration.ofHours(1).toNanos());
    assertThat(tick(1)).isTrue();
    rails.clock.advance(Duration.ofHours(1).toNanos());
    assertThat(tick(1)).isTrue();
    assertThat(routes.all()).allMatch(Route::isUp);
  }

  @Test
  void aPausedPeerLosesTheLinksThatHoldSlotsOnlyIfOthersWait() {
    routes.on(1).meter.onAsked(TestRails.CHUNK, 0);
    tick(20);
    assertThat(rails.toldRail(1)).isEmpty();
    othersWait = true;
    tick(8);
    assertThat(rails.toldRail(1)).containsExactly(SILENT);
    assertThat(rails.toldRail(0)).isEmpty();
  }

  @Test
  void aRailThatIsDownIsProbedAfterAPauseAndAStuckProbeIsEnded() {
    down(1, 0);
    tick(5, 0);
    assertThat(rails.toldRail(1)).isEmpty();
    tick(31, 0);
    assertThat(rails.toldRail(1)).containsExactly(new RailActor.Connect(1, 1, 1));
    tick(1, 0);
    assertThat(rails.toldRail(1)).containsExactly(new RailActor.Close(1, 1, "a test", false));
  }

  @Test
  void failuresInARowCountAsOneFailover() {
    Counters counters = routes.on(1).traits.counters();
    down(1, 0);
    down(1, 1);
    assertThat(counters.get(Counters.Kind.FAILOVERS)).isOne();
    health.onLinkUp(routes, rails.lane(1, 1, 2));
    down(1, 1);
    assertThat(routes.on(1).isUp()).as("news of an older link is ignored").isTrue();
    down(1, 2);
    assertThat(counters.get(Counters.Kind.FAILOVERS)).isEqualTo(2);
  }

  @Test
  void framesWithoutARouteGoInOrderOnTheFirstLinkThatComesUp() {
    down(0, 0);
    down(1, 0);
    assertThat(routes.isHopeless()).isFalse();
    peer.tell(new Notice.Done(1));
    peer.tell(new Notice.Done(2));
    health.onLinkUp(routes, rails.lane(1, 1, 1));
    assertThat(TestRails.link(peer, 1).takeDecoded())
        .containsExactly(new Notice.Done(1), new Notice.Done(2));
  }

  @Test
  void aLaterLinkIsSetUpOverAWorkingOneUnlessThatIsSuspect() {
    LinkSetup later = new LinkSetup(1, 1, 1, new LinkSetup.Ready());
    assertThat(routes.goesByLink(new LinkSetup(1, 1, 0, new LinkSetup.Ready()))).isFalse();
    assertThat(routes.goesByLink(later)).isTrue();
    tick(12);
    assertThat(routes.goesByLink(later)).isFalse();
  }
}
