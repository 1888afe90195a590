package io.roundhouse.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.roster.RailSurvey.Finding;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class HostReportTest {
  @Test
  void saysWhichRailsAreUsedAndHowToMendTheOthers() {
    List<Finding> findings =
        List.of(
            port("mlx5_0:1", Optional.empty()),
            port("mlx5_0:2", Optional.of(new Problem("the port is down", "plug it in"))));

    List<String> lines = new HostReport(List.of("verbs"), findings, OptionalLong.of(65536)).lines();

    assertThat(lines)
        .containsSubsequence(
            "memlock limit: 64 KiB",
            "mlx5_0:1 (verbs): would be used",
            "  GID 1",
            "mlx5_0:2 (verbs): would not be used",
            "  why: the port is down",
            "  to mend it: plug it in",
            "rails that a job would use: mlx5_0:1")
        .anyMatch(line -> line.contains("ulimit -l"));
  }

  private static Finding port(String name, Optional<Problem> problem) {
    var port = new PortReport("mlx5_0", name, List.of(), List.of("GID 1"), problem, -1, false);
    return new Finding("verbs", Optional.of(port), problem);
  }
}
