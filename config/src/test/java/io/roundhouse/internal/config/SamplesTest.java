package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.config.Settings.Rails.SizeRule;
import io.roundhouse.internal.config.Settings.Rails.Threading;
import io.roundhouse.internal.config.Settings.Rails.Weight;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SamplesTest {

  @Test
  void aLaptopStaysOffTheNetworkAndSleeps() {
    Settings settings = sample("laptop", "mine");

    assertThat(settings.transports()).containsExactly("shm");
    assertThat(settings.progress().spin()).isZero();
  }

  @Test
  void infinibandUsesBothPortsOfEitherAdapter() {
    Settings newer = sample("infiniband-dual-port", "node1");
    Settings older = sample("infiniband-dual-port", "old3.example.org");
    String[] ports = {"mlx5_0:1", "mlx5_1:1", "mlx5_2:1", "mlx4_0:1", "mlx4_0:2"};

    assertThat(admitted(newer, "10.0.0.1", ports)).containsExactly("mlx5_0:1", "mlx5_1:1");
    assertThat(admitted(older, "10.0.0.1", ports)).containsExactly("mlx4_0:1", "mlx4_0:2");
    assertThat(newer.rails().threading()).isEqualTo(Threading.PER_RAIL);
    assertThat(older.rails().threading()).isEqualTo(Threading.SINGLE);
    assertThat(older.rails().policy()).isEqualTo(Policy.ROUND_ROBIN);
  }

  @Test
  void roceFavoursTheFastSubnet() {
    Settings settings = sample("roce", "node1");

    assertThat(admitted(settings, "10.20.3.4", "mlx5_1:1")).hasSize(1);
    assertThat(admitted(settings, "192.168.3.4", "eno1")).isEmpty();
    assertThat(settings.rails().policy()).isEqualTo(Policy.WEIGHTED);
    assertThat(settings.rails().weights()).containsExactly(new Weight("10.10.0.0/16", 4));
    assertThat(settings.rails().rules())
        .containsExactly(new SizeRule(256 << 10, List.of("10.10.0.0/16"), Optional.empty()));
  }

  @Test
  void aPodListensOnKnownPortsOfItsOwnInterfaces() {
    Settings settings = sample("kubernetes", "job-0");

    assertThat(settings.transports()).containsExactly("tcp");
    assertThat(admitted(settings, "10.0.0.1", "eth0", "net1", "tunl0"))
        .containsExactly("eth0", "net1");
    assertThat(settings.rails().firstPort()).isEqualTo(50000);
    assertThat(settings.rails().lastPort()).isEqualTo(50100);
  }

  private static Settings sample(String name, String host) {
    return SettingsReader.read(SettingsFiles.parse(Path.of("samples", name + ".conf")), host);
  }

  private static List<String> admitted(Settings settings, String address, String... rails) {
    RailFilter filter = RailFilter.of(settings.rails());
    List<InetAddress> addresses = List.of(InetAddress.ofLiteral(address));
    return List.of(rails).stream()
        .filter(rail -> filter.refusal(rail.replaceFirst(":.*", ""), rail, addresses).isEmpty())
        .toList();
  }
}
