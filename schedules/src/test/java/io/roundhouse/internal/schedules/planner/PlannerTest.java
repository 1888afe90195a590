package io.roundhouse.internal.schedules.planner;

import static io.roundhouse.internal.schedules.Operation.ALLREDUCE;
import static io.roundhouse.internal.schedules.Plans.AUTO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsFiles;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Plans;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannerTest {
  private static final Placement PAIR = Placement.oneHost(2);

  @ParameterizedTest
  @CsvSource({
    "ring, 1, 8, true, ring",
    "ring, 1, 8, false, recursive-doubling",
    "recursive-doubling, 536870912, 8, false, recursive-doubling",
    "recursive-doubling, 536870913, 8, false, reduce-scatter-allgather",
    "recursive-doubling, 1, 4194305, false, reduce-scatter-allgather"
  })
  void aForcedAlgorithmGivesWayOnlyWhereItCannotRun(
      String forced, long count, int unitBytes, boolean commutative, String expected) {
    var shape = Shape.allreduce(count, unitBytes, false, commutative);
    assertThat(Plans.forcing(ALLREDUCE, forced).algorithm(shape, PAIR)).isEqualTo(expected);
  }

  @Test
  void aSmallAllreduceOfTwoRanksIsOneExchange() {
    var input = new Range(Region.INPUT, 0, 1);
    var output = new Range(Region.OUTPUT, 0, 1);
    var exchange =
        new Round(
            List.of(),
            List.of(new Step.Send(1, input), new Step.ReceiveReduce(1, input, output, false)));
    assertThat(AUTO.plan(Shape.allreduce(1, 8, false, true), 0, PAIR))
        .isEqualTo(new Schedule(List.of(exchange), 0));
  }

  @Test
  void inPlaceItAddsACopyToTheSameRound() {
    assertThat(AUTO.plan(Shape.allreduce(1, 8, true, true), 0, PAIR).rounds())
        .singleElement()
        .satisfies(round -> assertThat(round.local()).hasSize(1));
  }

  @ParameterizedTest
  @CsvSource({"0, true", "0, false", "1, true", "1, false"})
  void fourMebibytesOnTwoRanksAreTwoRoundsWithNoLocalStep(int rank, boolean inPlace) {
    Schedule schedule = AUTO.plan(Shape.allreduce(1 << 19, 8, inPlace, true), rank, PAIR);
    assertThat(schedule.rounds()).hasSize(2).allMatch(round -> round.local().isEmpty());
    assertThat(schedule.scratchUnits()).isZero();
  }

  @Test
  void anUnknownAlgorithmIsRefusedWithTheKnownOnes() {
    assertThatThrownBy(() -> Plans.forcing(ALLREDUCE, "rign"))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(
            "roundhouse.collectives.allreduce.algorithm",
            "\"rign\"",
            "auto, tree, recursive-doubling, reduce-scatter-allgather, ring");
  }

  @Test
  void theSettingsHaveAKeyForEachOperationAndNoOther() {
    assertThat(SettingsReader.read(ConfigFactory.empty()).collectives().algorithms())
        .containsOnlyKeys(Stream.of(Operation.values()).map(Operation::key).toList());
  }

  @Test
  void impossibleCallsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AUTO.plan(Shape.broadcast(2, 1, 1), 0, PAIR))
        .withMessage("Root 2 is not among the ranks 0 to 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> AUTO.plan(Shape.barrier(), -1, PAIR))
        .withMessageContaining("Rank -1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Shape.broadcast(0, -1, 1))
        .withMessageContaining("count is negative");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Shape.broadcast(0, 1L << 60, 8))
        .withMessageContaining("2^63");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Placement.of(new int[0]))
        .withMessageContaining("at least one rank");
  }

  /** The settings' reader takes any name, and only the planner refuses one that it lacks. */
  @Test
  void knowsTheAlgorithmsThatStoredSettingsName() {
    Config stored = SettingsFiles.parse(Path.of("../config/src/test/resources/settings-0.1.conf"));
    var planner =
        new Planner(SettingsReader.read(stored.withoutPath("roundhouse.profile")).collectives());

    assertThat(planner.algorithm(Shape.barrier(), PAIR)).isEqualTo("dissemination");
  }
}
