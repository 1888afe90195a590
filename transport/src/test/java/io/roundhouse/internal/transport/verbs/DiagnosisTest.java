package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Survey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosisTest {
  private static final int DOWN = 1;
  private static final List<GidEntry> GIDS =
      List.of(new GidEntry(0, new Gid(0xfe80L << 48, 0x42), Constants.IBV_GID_TYPE_IB, 0));

  @Test
  void describesAnInfiniBandPort() {
    PortInfo port = port(false, Constants.IBV_PORT_ACTIVE, 7, GIDS);
    PortReport report = port.report();
    assertThat(report.name()).isEqualTo("mlx5_0:1");
    assertThat(report.problem()).isEmpty();
    assertThat(report.addresses()).isEmpty();
    assertThat(report.details())
        .containsExactly(
            "state: active",
            "link layer: InfiniBand",
            "rate: 200 Gbit/s",
            "MTU: 4096",
            "LID: 7",
            "GID 0: fe80:0:0:0:0:0:0:42 (InfiniBand, chosen)");
    assertThat(port.network()).isEqualTo("infiniband:fe80000000000000");
  }

  @Test
  void namesWhatIsWrongWithAPort() {
    assertThat(problem(port(false, DOWN, 0, GIDS))).contains("mlx5_0:1 is down", "cable");
    assertThat(problem(port(false, Constants.IBV_PORT_INIT, 0, GIDS))).contains("opensm");
    assertThat(problem(port(true, Constants.IBV_PORT_ACTIVE, 0, List.of())))
        .contains("no usable GID", "IP address");
  }

  @Test
  void tellsAMissingDeviceFromAMissingDriver(@TempDir Path root) throws IOException {
    assertThat(Surveyor.whyNoDevice(root).cause()).contains("no RDMA device");
    Files.createDirectories(root.resolve("sys/class/infiniband/mlx5_0"));
    assertThat(Surveyor.whyNoDevice(root).toString()).contains("mlx5_0", "modprobe ib_uverbs");
    Files.createDirectories(root.resolve("dev/infiniband"));
    assertThat(Surveyor.whyNoDevice(root).cure()).contains("ibverbs-providers");
  }

  @Test
  void explainsARefusedOpen() {
    VerbsException refused = new VerbsException("ibv_open_device", Constants.EACCES);
    assertThat(Surveyor.whyNotOpened("mlx5_0", refused).toString())
        .contains("no permission to open mlx5_0", "/dev/infiniband/uverbs");
  }

  @Test
  void aSurveyOfAnyHostHasEitherPortsOrAProblem() {
    Survey survey = new VerbsTransport().survey();
    assertThat(survey.problem().isPresent()).isEqualTo(survey.ports().isEmpty());
  }

  private static String problem(PortInfo port) {
    return port.report().problem().orElseThrow().toString();
  }

  private static PortInfo port(boolean ethernet, int state, int lid, List<GidEntry> gids) {
    long rate = PortInfo.bitsPerSecond(2, 64);
    return new PortInfo(
        "mlx5_0", 1, state, ethernet, false, lid, 5, 1 << 30, rate, gids, List.of());
  }
}
