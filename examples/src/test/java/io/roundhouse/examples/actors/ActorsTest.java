package io.roundhouse.examples.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.roundhouse.testkit.LocalCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActorsTest {
  @Test
  void allRanksFindPiInTheSameRound() {
    List<Integrator.Estimate> estimates = LocalCluster.of(3).call(Actors::integrate);

    assertThat(estimates).containsOnly(estimates.getFirst());
    assertThat(estimates.getFirst().value()).isCloseTo(Math.PI, within(1e-10));
  }
}
