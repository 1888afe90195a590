package io.roundhouse;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** As much of the collectives' tests as an emulated machine can afford, for the verbs suite. */
@Tag("lab")
class AlgorithmSampleTest {
  @Test
  void everyAlgorithmOnThreeRanks() {
    AlgorithmsTest.forceEach(3, AlgorithmsTest.everyWay(2, 1500));
  }

  @Test
  void mixedTraffic() {
    Clusters.of(4).run(world -> MixedTrafficTest.mix(world, 7, 100));
  }
}
