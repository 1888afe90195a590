package io.roundhouse.internal.schedules;

import static io.roundhouse.internal.schedules.Profiles.RANKS;
import static io.roundhouse.internal.schedules.Profiles.apart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Profile.Curve;
import io.roundhouse.internal.config.Profile.Sample;
import io.roundhouse.internal.config.Profile.Signature;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.model.Chooser;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import io.roundhouse.internal.schedules.model.Predictor;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PredictorTest {
  private static final double LATENCY = 2e-6;
  private static final double GAP = 2e-7;
  private static final double RATE = 1e10;
  private static final Percentage EXACTLY = withinPercentage(1e-9);
  private static final Profile BARE = Profiles.of(LATENCY, GAP, RATE);

  private static final Predictor MEASURED =
      new Predictor(
          Profiles.of(
              LATENCY,
              GAP,
              RATE,
              new Curve(
                  "alltoall",
                  "pairwise",
                  List.of(
                      sample(1023, 2), sample(16_383, 4), sample(1 << 17, 9), sample(1 << 21, 9)),
                  Optional.of(new Signature(1.5, 1e-4, 1 << 20))),
              new Curve("allreduce", "ring", List.of(new Sample(4096, 7e-5)), Optional.empty()),
              new Curve("allreduce", "retired", List.of(new Sample(8, 1)), Optional.empty())));

  @ParameterizedTest
  @EnumSource(
      names = {
        "BARRIER",
        "BROADCAST",
        "ALLREDUCE",
        "REDUCE",
        "GATHER",
        "SCATTER",
        "ALLGATHER",
        "REDUCE_SCATTER_BLOCK",
        "SCAN",
        "EXCLUSIVE_SCAN"
      })
  void theContentionFreeTimeIsNearTheSimulators(Operation operation) {
    var softly = new SoftAssertions();
    for (int ranks : new int[] {2, 6, 27}) {
      for (long bytes : new long[] {1024, 1 << 20}) {
        Shape shape = EqualBlocks.shape(operation, ranks, bytes);
        // The simulator queues messages behind each other where all ranks send to several at once,
        // as in a barrier on remote memory. That is contention.
        Placement placement = apart(ranks).withRemoteMemory(operation != Operation.BARRIER);
        for (Algorithm algorithm : Chooser.candidates(shape, placement)) {
          softly
              .assertThat(
                  new Predictor(BARE).contentionFreeSeconds(shape, placement, algorithm.name()))
              .as("%s, %d ranks, %d bytes", algorithm.name(), ranks, bytes)
              .isCloseTo(simulated(shape, placement, algorithm.name()), withinPercentage(30));
        }
      }
    }
    softly.assertAll();
  }

  @Test
  void theBoundsOfBruckAndPairwiseAreTheirSchedulesTimes() {
    Shape shape = Shape.alltoall(100, 8, false);

    for (String algorithm : List.of("bruck", "pairwise")) {
      assertThat(new Predictor(BARE).contentionFreeSeconds(shape, apart(11), algorithm))
          .isCloseTo(simulated(shape, apart(11), algorithm), EXACTLY);
    }
  }

  @Test
  void aWideTreeIsTimedToItsLastLeaf() {
    Shape shape = Shape.broadcast(5, 1, 8);

    for (String algorithm : List.of("tree", "remote-memory")) {
      assertThat(new Predictor(BARE).contentionFreeSeconds(shape, apart(512), algorithm))
          .isCloseTo(simulated(shape, apart(512), algorithm), withinPercentage(5));
    }
  }

  @Test
  void aSignatureCorrectsTheBoundFromTheSmallestFittedSize() {
    assertThat(pairwise(8, 1 << 17)).isCloseTo(1.5 * bound(8, 1 << 17), EXACTLY);
    assertThat(pairwise(8, 1 << 20)).isCloseTo(1.5 * bound(8, 1 << 20) + 7e-4, EXACTLY);
  }

  @Test
  void belowThatTheCurveIsInterpolatedAndHeldAtItsEnd() {
    assertThat(pairwise(RANKS, 1023)).isCloseTo(sample(1023, 2).seconds(), EXACTLY);
    assertThat(pairwise(8, 4095)).isCloseTo(3 * bound(8, 4095), EXACTLY);
    assertThat(pairwise(8, 0)).isCloseTo(2 * bound(8, 0), EXACTLY);
  }

  @Test
  void whatWasMeasuredIsPredictedAsMeasured() {
    Shape shape = Shape.allreduce(512, 8, true, true);

    assertThat(MEASURED.seconds(shape, apart(RANKS), "ring")).isCloseTo(7e-5, EXACTLY);
    assertThat(MEASURED.extrapolations(shape, apart(RANKS), "ring")).isEmpty();
  }

  @Test
  void theVFormsBorrowTheSignature() {
    for (Operation operation : List.of(Operation.ALLTOALLV, Operation.ALLTOALLW)) {
      assertThat(MEASURED.seconds(EqualBlocks.shape(operation, 8, 1 << 20), apart(8), "pairwise"))
          .isEqualTo(pairwise(8, 1 << 20));
    }
  }

  @Test
  void anAlgorithmWithNoCurveTakesTheOthersRatioAndSaysSo() {
    Shape shape = Shape.alltoall(1023, 1, false);

    assertThat(MEASURED.seconds(shape, apart(RANKS), "windowed"))
        .isCloseTo(2 * bound(RANKS, 1023), EXACTLY);
    assertThat(MEASURED.extrapolations(shape, apart(RANKS), "windowed"))
        .containsExactly("alltoall/windowed was not measured");
  }

  @Test
  void otherRanksAndSizesAreNamed() {
    assertThat(MEASURED.extrapolations(Shape.alltoall(1, 8, false), apart(8), "pairwise"))
        .containsExactly(
            "the profile was measured with 6 ranks, not 8",
            "alltoall/pairwise was measured from 1023 to 2097152 bytes");
  }

  @ParameterizedTest
  @EnumSource
  void everyAlgorithmHasATimeAmongThousandsOfRanks(Operation operation) {
    Shape shape = EqualBlocks.shape(operation, 2048, 256);
    Placement placement = MEASURED.placement(2048);

    assertThat(Chooser.candidates(shape, placement))
        .isNotEmpty()
        .allSatisfy(
            algorithm ->
                assertThat(MEASURED.seconds(shape, placement, algorithm.name()))
                    .isBetween(LATENCY, 1.0));
  }

  private static double simulated(Shape shape, Placement placement, String algorithm) {
    var settings = Plans.settings(Map.of(shape.operation().key(), algorithm));
    List<Shape> call = Collections.nCopies(placement.size(), shape);
    return Simulator.run(
        call,
        Plans.all(new Planner(settings, Optional.of(BARE)), call, placement),
        new NetworkModel(LATENCY - GAP, GAP, RATE));
  }

  private static double pairwise(int ranks, long bytes) {
    return MEASURED.seconds(Shape.alltoall(bytes, 1, false), apart(ranks), "pairwise");
  }

  private static Sample sample(int bytes, double ratio) {
    return new Sample(bytes, ratio * bound(RANKS, bytes));
  }

  private static double bound(int ranks, int bytes) {
    return (ranks - 1) * (LATENCY + bytes / RATE);
  }
}
