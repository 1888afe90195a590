package io.roundhouse.internal.transport.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two jobs with one secret file that meet at one address. */
@Timeout(60)
class TwoJobsTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  @TempDir Path home;
  private final JobSecret secret = JobSecret.generate();
  private int port;

  @BeforeEach
  void choosePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
  }

  private Bootstrap underSlurm(int rank, String step) {
    return Bootstraps.fromEnvironment(
        Map.of(
            "HOME",
            home.toString(),
            "SLURM_PROCID",
            "" + rank,
            "SLURM_STEP_NUM_TASKS",
            "2",
            "SLURM_JOB_ID",
            "41",
            "SLURM_STEP_ID",
            step,
            "ROUNDHOUSE_RENDEZVOUS",
            "127.0.0.1:" + port),
        TestPort.SETTINGS);
  }

  private Bootstrap unnamed(int rank, String program) {
    return new SameProgram(
        Bootstraps.atRankZero(rank, 2, List.of(new HostAndPort("127.0.0.1", port)), secret),
        program);
  }

  private static CompletableFuture<List<byte[]>> gather(Bootstrap rank) {
    return CompletableFuture.supplyAsync(
        () -> rank.allgather(new byte[1], LONG), task -> Thread.ofPlatform().daemon().start(task));
  }

  @Test
  void aRankOfAnotherStepIsRefusedAndTheJobStarts() {
    try (Bootstrap zero = underSlurm(0, "0");
        Bootstrap foreign = underSlurm(1, "1");
        Bootstrap one = underSlurm(1, "0")) {
      var gathered = gather(zero);
      assertThatThrownBy(gather(foreign)::join).hasMessageContaining("another job listens there");
      assertThat(gather(one).join()).hasSameSizeAs(gathered.join());
    }
  }

  @Test
  void withoutANameRanksOfDifferentCommandsAreRefused() {
    try (Bootstrap zero = unnamed(0, "App a.txt");
        Bootstrap one = unnamed(1, "App b.txt")) {
      for (var gathered : List.of(gather(zero), gather(one))) {
        assertThatThrownBy(gathered::join)
            .hasMessageContainingAll("two jobs may have met", "ROUNDHOUSE_JOB");
      }
    }
  }

  @Test
  void aRanksOwnNumberMayBeInItsCommand() {
    try (Bootstrap zero = unnamed(0, "App 0 1 in.00");
        Bootstrap one = unnamed(1, "App 1 1 in.01")) {
      var gathered = gather(zero);
      assertThat(gather(one).join()).hasSameSizeAs(gathered.join());
    }
  }

  @Test
  void aSecondRankZeroStopsTheMeeting() {
    try (Bootstrap zero = unnamed(0, "App")) {
      var gathered = gather(zero);
      assertThatThrownBy(() -> unnamed(0, "App")).hasMessageContaining("cannot listen");
      assertThatThrownBy(gathered::join).hasMessageContaining("two jobs may have met");
    }
  }

  @Test
  void slurmSaysHowManyRanksShareAHost() {
    assertThat(
            Stream.of("0", "1", "2")
                .map(
                    node ->
                        Bootstraps.ranksOnHost(
                                Map.of(
                                    "SLURM_STEP_TASKS_PER_NODE", "4(x2),3", "SLURM_NODEID", node))
                            .orElseThrow()))
        .containsExactly(4, 4, 3);
  }
}
