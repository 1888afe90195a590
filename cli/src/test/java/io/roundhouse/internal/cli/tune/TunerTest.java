package io.roundhouse.internal.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Reduction;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.ProfileFile;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunerTest {
  private record Outcome(Profile profile, List<String> leftOut, List<String> unsettled) {}

  @Test
  void withNoTimeItStillMakesAProfileThatDrivesAJob(@TempDir Path folder) throws IOException {
    List<Outcome> outcomes =
        LocalCluster.of(3)
            .call(
                world -> {
                  Progress progress = new Progress(_ -> {});
                  Tuner tuner = new Tuner(world, ConfigFactory.load(), Duration.ZERO, progress);
                  return new Outcome(tuner.measure(), progress.leftOut(), progress.unsettled());
                });
    Profile profile = outcomes.getFirst().profile();

    assertThat(outcomes).extracting(Outcome::profile).containsOnly(profile);
    assertThat(outcomes.getFirst().unsettled())
        .containsExactly("the rail shm", "the pipeline", "the collectives");
    assertThat(profile.origin().ranks()).isEqualTo(3);
    assertThat(profile.rails()).extracting(Profile.Rail::name).containsExactly("shm");
    assertThat(profile.curves())
        .extracting(Profile.Curve::operation)
        .containsExactly("allreduce", "alltoall", "barrier", "broadcast");
    assertThat(outcomes.getFirst().leftOut())
        .anyMatch(it -> it.matches("alltoall at .* 64 KiB.*: too little time"));

    Path file = folder.resolve("profile.conf");
    ProfileFile.write(profile, file);
    Config tuned = ConfigFactory.parseMap(Map.of("roundhouse.profile", file.toString()));
    assertThat(
            LocalCluster.of(2)
                .withConfig(tuned)
                .call(world -> world.allreduce(1, Reduction.SUM).join()))
        .containsExactly(2, 2);
  }

  @Test
  void theReportPlotsEachCurveAndKeepsNamesAsText() {
    List<Profile.Sample> samples =
        List.of(new Profile.Sample(8, 3e-4), new Profile.Sample(1 << 20, 0.3));
    Profile profile =
        new Profile(
            new Profile.Origin(Instant.EPOCH, 6, 6),
            List.of(new Profile.Rail("tcp", "<script>&", "10.0.0.0/8", 5e-5, 0, 25e6)),
            new Profile.Pipeline(9e9, 0, 1e-4, 4096, 2, 65536, 8192),
            List.of(
                new Profile.Curve(
                    "alltoall",
                    "pairwise",
                    samples,
                    Optional.of(new Profile.Signature(1.43, 0, 0))),
                new Profile.Curve("broadcast", "chain", samples, Optional.empty())));

    String html = new ProfilePage(profile, List.of("<b>"), List.of("the rail <i>")).html();

    assertThat(html)
        .contains(
            "&lt;script&gt;&amp;",
            "&lt;b&gt;",
            "had not settled",
            "the rail &lt;i&gt;",
            "<td>1.43</td>",
            "1 MiB: 300 ms",
            "Not measured")
        .doesNotContain("<script", "NaN", "Infinity", "http");
    assertThat(html.lines().filter(line -> line.contains("<svg"))).hasSize(2);
  }
}
