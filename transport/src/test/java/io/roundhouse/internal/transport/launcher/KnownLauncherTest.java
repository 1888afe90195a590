package io.roundhouse.internal.transport.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KnownLauncherTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final String STEP = "SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=9 ";
  private static final String PMI = "PMI_RANK=4 PMI_SIZE=8 ";
  private static final String MPIRUN = "OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=7 ";
  private static final String TORCHRUN = "RANK=2 WORLD_SIZE=6 TORCHELASTIC_RUN_ID=none ";
  private static final String SHELL =
      "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_STEP_ID=4294967290 ";

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({
    "JOB_COMPLETION_INDEX=6 ROUNDHOUSE_SIZE=10, 6, 10",
    STEP + "JOB_COMPLETION_INDEX=6, 5, 9",
    STEP + PMI + ", 4, 8",
    STEP + "PMI_RANK=0 PMI_SIZE=1, 5, 9",
    SHELL + PMI + "MPI_LOCALNRANKS=2, 4, 8",
    STEP + PMI + MPIRUN + ", 3, 7",
    STEP + PMI + MPIRUN + TORCHRUN + ", 2, 6",
    STEP + PMI + MPIRUN + TORCHRUN + "ROUNDHOUSE_RANK=1 ROUNDHOUSE_SIZE=5, 1, 5"
  })
  void theInnermostLauncherCounts(String variables, int rank, int size) {
    assertThat(Bootstraps.isUnderLauncher(env(variables))).isTrue();
    try (Bootstrap bootstrap = open(variables + " ROUNDHOUSE_RENDEZVOUS=[::1]:7400")) {
      assertThat(List.of(bootstrap.rank(), bootstrap.size())).containsExactly(rank, size);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SLURM_JOB_ID=1 SLURM_NTASKS=4 SLURM_PROCID=0",
        SHELL + "PMI_RANK=0 PMI_SIZE=1",
        "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_PTY_PORT=1",
        "RANK=1 WORLD_SIZE=2",
        "ROUNDHOUSE_RANK= ROUNDHOUSE_SECRET_FILE=absent"
      })
  void aScriptOrShellIsNoRank(String variables) {
    assertThat(Bootstraps.isUnderLauncher(env(variables))).isFalse();
    try (Bootstrap bootstrap = open(variables)) {
      assertThat(bootstrap.size()).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({
    STEP + ", or use srun --mpi=pmi2",
    MPIRUN + ", set ROUNDHOUSE_RENDEZVOUS",
    TORCHRUN + ", set ROUNDHOUSE_RENDEZVOUS",
    PMI + ", set ROUNDHOUSE_RENDEZVOUS",
    PMI + "PMI_FD=x, PMI_FD must be a whole number",
    "PMI_PORT=localhost:1 PMI_ID=0, without -pmi-port",
    "JOB_COMPLETION_INDEX=0, lacks ROUNDHOUSE_SIZE",
    "ROUNDHOUSE_RENDEZVOUS=localhost:1, lacks ROUNDHOUSE_RANK",
    STEP + "ROUNDHOUSE_RENDEZVOUS=::1:7400, [IPv6 address]:port",
    STEP + "ROUNDHOUSE_RENDEZVOUS=node.invalid:7400, set ROUNDHOUSE_SECRET_FILE"
  })
  void saysWhatToSet(String variables, String message) {
    assertThatThrownBy(() -> open(variables))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SLURM_PROCID=# SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NUM_NODES=1",
        "OMPI_COMM_WORLD_RANK=# OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=2",
        "RANK=# WORLD_SIZE=2 LOCAL_WORLD_SIZE=2 TORCHELASTIC_RUN_ID=none"
      })
  void aJobOnOneHostMeetsOnLoopbackThoughRankZeroIsLate(String variables) throws IOException {
    int port = freePort();
    String job = variables + " ROUNDHOUSE_RENDEZVOUS=node.invalid:" + port;
    try (Bootstrap early = open(job.replace("#", "1"))) {
      var gathered = gather(early);
      assertThat(gathered.copy()).failsWithin(Duration.ofMillis(100));
      try (Bootstrap late = open(job.replace("#", "0"))) {
        assertThat(gather(late).join()).containsExactly(new byte[] {0}, new byte[] {1});
      }
      assertThat(gathered.join()).containsExactly(new byte[] {0}, new byte[] {1});
    }
  }

  @Test
  void aLoopbackAddressIsAllThatRankZeroListensOn() throws IOException {
    int port = freePort();
    try (Bootstrap _ = open(rankOfTwo(0, port));
        ServerSocket beside = new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.2"))) {
      assertThat(beside.isBound()).isTrue();
      assertThatThrownBy(() -> open(rankOfTwo(0, port)))
          .hasMessageContaining("cannot listen at 127.0.0.1:" + port);
    }
  }

  @Test
  void theDeadlineNamesTheAddressesTried() throws IOException {
    try (Socket refusing = new Socket()) {
      refusing.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
      int port = refusing.getLocalPort();
      try (Bootstrap rank = open(rankOfTwo(1, port))) {
        assertThatThrownBy(() -> rank.allgather(new byte[0], Duration.ofMillis(300)))
            .hasMessageStartingWith(
                "rank 1 did not reach rank 0 within 0.3 s; it tried 127.0.0.1:" + port);
      }
      Bootstrap closing = open(rankOfTwo(1, port));
      var gathered = gather(closing);
      closing.close();
      assertThatThrownBy(gathered::join).hasMessageContaining("rank 1 closed");
    }
  }

  @Test
  void aRankThatLeavesBetweenRoundsFailsTheOthers() throws IOException {
    int port = freePort();
    try (Bootstrap host = open(rankOfTwo(0, port))) {
      var first = gather(host);
      try (Bootstrap leaver = open(rankOfTwo(1, port))) {
        assertThat(gather(leaver).join()).hasSameSizeAs(first.join());
      }
      assertThatThrownBy(gather(host)::join).hasMessageContaining("rank 1 left before");
    }
  }

  private static String rankOfTwo(int rank, int port) {
    return "ROUNDHOUSE_RANK=%d ROUNDHOUSE_SIZE=2 ROUNDHOUSE_RENDEZVOUS=127.0.0.1:%d"
        .formatted(rank, port);
  }

  private Bootstrap open(String variables) {
    return Bootstraps.fromEnvironment(env(variables), TestPort.SETTINGS);
  }

  private Map<String, String> env(String variables) {
    Map<String, String> env = new HashMap<>(Map.of("HOME", home.toString()));
    for (String assignment : variables.strip().split(" +", -1)) {
      String[] parts = assignment.split("=", 2);
      env.put(parts[0], parts[1]);
    }
    return env;
  }

  private static CompletableFuture<List<byte[]>> gather(Bootstrap rank) {
    return CompletableFuture.supplyAsync(
        () -> rank.allgather(new byte[] {(byte) rank.rank()}, LONG),
        task -> Thread.ofPlatform().daemon().start(task));
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
