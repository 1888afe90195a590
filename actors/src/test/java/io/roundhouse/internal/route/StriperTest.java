package io.roundhouse.internal.route;

import static io.roundhouse.internal.rail.TestRails.CHUNK;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.rail.TestRails;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StriperTest {
  private static final long PLENTY = 1000L * CHUNK;

  private static Routes routes(String policy) {
    return new TestRails(1, 2, 2, "rails.policy = " + policy).peer(0).routes;
  }

  private static void time(Route route, long nanosForChunk) {
    route.meter.onAsked(CHUNK, 0);
    route.meter.onDelivered(CHUNK, nanosForChunk);
  }

  @ParameterizedTest
  @CsvSource({"round-robin, 15", "weighted, 20", "per-rank, 30"})
  void aFixedPolicyGivesTheHeavierRailItsShare(String policy, int ofThirty) {
    Routes routes = routes(policy);
    assertThat(Stream.generate(() -> routes.forChunk(PLENTY, CHUNK, PLENTY)).limit(30))
        .filteredOn(routes.on(1)::equals)
        .hasSize(ofThirty);
  }

  @Test
  void aSlowRailHelpsWhileThereIsPlentyButGetsNoLastChunk() {
    Routes routes = routes("adaptive");
    time(routes.on(0), 100_000);
    time(routes.on(1), 10_000);
    for (int window = 0; window < 2; window++) {
      assertThat(routes.forChunk(PLENTY, CHUNK, PLENTY)).isSameAs(routes.on(1));
      routes.on(1).meter.onAsked(CHUNK, 0);
    }
    assertThat(routes.forChunk(PLENTY, CHUNK, CHUNK)).isNull();
    assertThat(routes.forChunk(PLENTY, CHUNK, PLENTY)).isSameAs(routes.on(0));
  }

  @Test
  void aRailThatHadABadSpellIsTriedAgain() {
    Routes routes = routes("adaptive");
    time(routes.on(0), 20_000);
    time(routes.on(1), 10_000);
    assertThat(Stream.generate(() -> routes.forChunk(CHUNK, CHUNK, CHUNK)).limit(1000))
        .startsWith(routes.on(1))
        .contains(routes.on(0));
  }

  @Test
  void framesLeaveTheFirstRailOnlyForAClearlyQuickerOneOrWhenItIsDown() {
    Routes routes = routes("adaptive");
    routes.on(1).bestRoundTripNanos = 80;
    assertThat(routes.forFrame(8)).as("the first is untimed").isSameAs(routes.on(0));
    routes.on(0).bestRoundTripNanos = 100;
    assertThat(routes.forFrame(8)).isSameAs(routes.on(0));
    routes.on(1).bestRoundTripNanos = 60;
    assertThat(routes.forFrame(8)).isSameAs(routes.on(1));
    routes.on(1).stopUsing(0);
    assertThat(routes.forFrame(8)).isSameAs(routes.on(0));
    routes.on(0).stopUsing(0);
    assertThat(routes.forFrame(8)).isNull();
  }
}
