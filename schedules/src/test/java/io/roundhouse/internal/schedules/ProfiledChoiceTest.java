package io.roundhouse.internal.schedules;

import static io.roundhouse.internal.schedules.Profiles.RANKS;
import static io.roundhouse.internal.schedules.Profiles.apart;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Profile.Curve;
import io.roundhouse.internal.config.Profile.Sample;
import io.roundhouse.internal.config.Profile.Signature;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProfiledChoiceTest {
  private static final Profile FAR = Profiles.of(0.1, 1e-8, 1e11);
  private static final Profile THIN = Profiles.of(1e-7, 1e-7, 1e4);
  private static final Profile BUSY = Profiles.of(1e-6, 1e-4, 1e9);
  private static final Shape SMALL = Shape.allreduce(1, 8, false, true);

  @ParameterizedTest
  @EnumSource
  void onExtremeNetworksAllRanksChooseAlikeAndTheSchedulesHold(Operation operation) {
    for (Profile profile : List.of(FAR, THIN, BUSY)) {
      Planner planner = planner(profile);
      for (Calls calls : List.of(new Calls(7, 3), new Calls(5, 4000))) {
        Placement placement = apart(calls.size()).withRemoteMemory(profile.equals(BUSY));
        for (List<Shape> call : calls.of(operation).limit(3).toList()) {
          assertThat(call.stream().map(shape -> planner.algorithm(shape, placement)).distinct())
              .hasSize(1);
          Plans.prove(planner, call, placement);
        }
      }
    }
  }

  @Test
  void withNoCurvesTheRailsDecide() {
    Shape shape = Shape.allreduce(1 << 17, 8, false, true);

    assertThat(planner(FAR).algorithm(shape, apart(RANKS))).isEqualTo("recursive-doubling");
    assertThat(planner(THIN).algorithm(shape, apart(RANKS))).isEqualTo("ring");
  }

  @Test
  void aRivalMustBeThreePercentFaster() {
    assertThat(planner(favouring("ring", 0.98)).algorithm(SMALL, apart(RANKS)))
        .isEqualTo("recursive-doubling");
    assertThat(planner(favouring("ring", 0.96)).algorithm(SMALL, apart(RANKS))).isEqualTo("ring");
  }

  @Test
  void aForcedAlgorithmWins() {
    var settings = Plans.settings(Map.of("allreduce", "tree"));
    var planner = new Planner(settings, Optional.of(favouring("ring", 0.1)));

    assertThat(planner.algorithm(SMALL, apart(RANKS))).isEqualTo("tree");
  }

  @Test
  void anAlgorithmIsChosenOnlyWhereItApplies() {
    Shape ordered = Shape.allreduce(1, 8, false, false);
    for (String algorithm : List.of("ring", "two-level", "remote-memory")) {
      assertThat(planner(favouring(algorithm, 0.1)).algorithm(ordered, apart(RANKS)))
          .isEqualTo("recursive-doubling");
    }
  }

  @Test
  void ranksThatLieOtherwiseKeepTheBuiltInChoice() {
    Planner planner = planner(favouring("ring", 0.1));
    Placement oneHost = Placement.oneHost(RANKS);
    Shape broadcast = Shape.broadcast(0, 1 << 20, 8);

    assertThat(planner.algorithm(SMALL, oneHost)).isEqualTo("recursive-doubling");
    assertThat(planner.algorithm(SMALL, Plans.placement(RANKS, rank -> rank / 2)))
        .isEqualTo("two-level");
    assertThat(planner(THIN).plan(broadcast, 0, oneHost))
        .isEqualTo(Plans.AUTO.plan(broadcast, 0, oneHost));
  }

  @Test
  void aCurveThatCoversTheSizeOutranksItsSignature() {
    Curve[] curves =
        Planner.algorithms(Operation.ALLTOALL).stream()
            .map(
                name ->
                    new Curve(
                        "alltoall",
                        name,
                        List.of(new Sample(1 << 20, name.equals("windowed") ? 1 : 2)),
                        Optional.of(new Signature(name.equals("pairwise") ? 1 : 5, 0, 0))))
            .toArray(Curve[]::new);
    Planner planner = planner(Profiles.of(1e-6, 1e-7, 1e9, curves));

    assertThat(planner.algorithm(Shape.alltoall(1 << 20, 1, false), apart(RANKS)))
        .isEqualTo("windowed");
    assertThat(planner.algorithm(Shape.alltoall(1 << 22, 1, false), apart(RANKS)))
        .isEqualTo("pairwise");
  }

  @Test
  void dearRoundsMakeWideTreesWideWindowsAndLongSegments() {
    Tuning far = Tuning.of(FAR);
    Tuning thin = Tuning.of(THIN);
    var chain = Plans.settings(Map.of("broadcast", "chain"));
    Shape shape = Shape.broadcast(0, 1 << 20, 1);

    assertThat(List.of(far.radix(256, 8), far.degree(17, 8), far.window()))
        .containsExactly(16, 16, 256);
    assertThat(List.of(thin.radix(256, 8), thin.degree(16, 8), thin.window()))
        .containsExactly(2, 1, 8);
    assertThat(new Planner(chain, Optional.of(FAR)).plan(shape, 0, apart(RANKS)).rounds())
        .hasSize(1);
    assertThat(new Planner(chain, Optional.of(THIN)).plan(shape, 0, apart(RANKS)).rounds())
        .hasSize(64);
  }

  /** Every allreduce takes a second, but one. */
  private static Profile favouring(String algorithm, double seconds) {
    return Profiles.of(
        1e-6,
        1e-7,
        1e9,
        Planner.algorithms(Operation.ALLREDUCE).stream()
            .map(
                name ->
                    new Curve(
                        "allreduce",
                        name,
                        List.of(new Sample(8, name.equals(algorithm) ? seconds : 1)),
                        Optional.empty()))
            .toArray(Curve[]::new));
  }

  private static Planner planner(Profile profile) {
    return new Planner(Plans.settings(Map.of()), Optional.of(profile));
  }
}
