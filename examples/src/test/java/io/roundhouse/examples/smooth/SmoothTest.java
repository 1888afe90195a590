package io.roundhouse.examples.smooth;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.testkit.LocalCluster;
import org.junit.jupiter.api.Test;

class SmoothTest {
  @Test
  void oneStepTakesTheMeanOfThreeNeighbours() {
    for (int ranks = 1; ranks <= 9; ranks++) {
      Smooth.NEIGHBOURHOOD_SUM.verify(ranks, 1, 1);
    }
    assertThat(LocalCluster.of(4).call(world -> Smooth.smooth(world, 3 * world.rank(), 1)))
        .containsExactly(4.0, 3.0, 6.0, 5.0);
    assertThat(LocalCluster.of(1).call(world -> Smooth.smooth(world, 7, 1))).containsExactly(7.0);
  }
}
