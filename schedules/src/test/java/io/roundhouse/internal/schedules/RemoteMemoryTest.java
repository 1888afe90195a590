package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.Simulator;
import io.roundhouse.internal.schedules.tuning.RemoteMemoryModel;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RemoteMemoryTest {
  private static final NetworkModel NETWORK = new NetworkModel(1e-6, 2e-7, 1.25e10);
  private static final RemoteMemoryModel MODEL =
      new RemoteMemoryModel(0, 1e-6, 2e-7, 1.25e10, 1e99);

  private static Planner withDegree(Operation operation, int degree) {
    return new Planner(
        new Settings.Collectives(Map.of(operation.key(), "remote-memory"), OptionalInt.of(degree)));
  }

  @ParameterizedTest
  @EnumSource(names = {"BARRIER", "BROADCAST", "REDUCE", "ALLREDUCE"})
  void everyDegreeIsRight(Operation operation) {
    for (int degree : new int[] {1, 2, 3, 64}) {
      for (int size : new int[] {2, 3, 4, 5, 9, 10, 17}) {
        new Calls(size, 3)
            .of(operation)
            .forEach(
                call -> Plans.prove(withDegree(operation, degree), call, Placement.oneHost(size)));
      }
    }
  }

  @Test
  void isTheDefaultOnlyForSmallDataWhereRanksHaveRemoteMemory() {
    Placement exposed = Placement.oneHost(4).withRemoteMemory(true);
    assertThat(Plans.AUTO.algorithm(Shape.broadcast(0, 4096, 1), exposed))
        .isEqualTo("remote-memory");
    assertThat(Plans.AUTO.algorithm(Shape.broadcast(0, 4097, 1), exposed)).isEqualTo("tree");
    assertThat(Plans.AUTO.algorithm(Shape.broadcast(0, 8, 1), Placement.oneHost(4)))
        .isEqualTo("tree");
  }

  /** The table in docs/protocols.md. */
  @ParameterizedTest
  @CsvSource({
    "16, 8, 3",
    "64, 8, 3",
    "256, 8, 5",
    "1024, 8, 5",
    "16, 4096, 3",
    "64, 4096, 3",
    "256, 4096, 3",
    "1024, 4096, 2"
  })
  void theModelsDegreeIsNearlyTheSimulatorsBest(int ranks, int bytes, int simulated) {
    double[] seconds =
        IntStream.rangeClosed(1, 16)
            .mapToDouble(degree -> reduceSeconds(ranks, bytes, degree))
            .toArray();
    int best =
        IntStream.rangeClosed(1, 16)
            .boxed()
            .min(Comparator.comparingDouble(degree -> seconds[degree - 1]))
            .orElseThrow();
    assertThat(best).isEqualTo(simulated);
    assertThat(seconds[MODEL.bestDegree(ranks, bytes) - 1]).isLessThan(1.15 * seconds[best - 1]);
  }

  private static double reduceSeconds(int ranks, int bytes, int degree) {
    List<Shape> call = Collections.nCopies(ranks, Shape.reduce(0, bytes / 8, 8, false, true));
    return Simulator.run(call, Plans.all(withDegree(Operation.REDUCE, degree), call), NETWORK);
  }
}
