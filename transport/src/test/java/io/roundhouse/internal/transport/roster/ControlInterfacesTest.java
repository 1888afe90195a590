package io.roundhouse.internal.transport.roster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.PortReport;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ControlInterfacesTest {
  private static List<String> with(String rails) {
    Settings settings =
        SettingsReader.read(ConfigFactory.parseString("roundhouse.rails {" + rails + "}"));
    List<PortReport> ports =
        Stream.of("eth0", "eth1")
            .map(
                name ->
                    new PortReport(
                        name,
                        name,
                        List.of(InetAddress.ofLiteral("192.0.2.1")),
                        List.of(),
                        Optional.empty(),
                        -1,
                        false))
            .toList();
    return RailSurvey.controlInterfaces(settings, ports).stream().map(PortReport::name).toList();
  }

  @Test
  void anExcludedInterfaceIsNeverListenedOn() {
    assertThat(with("\"include\" = [mlx5_0], exclude = [eth0]")).containsExactly("eth1");
    assertThatThrownBy(() -> with("exclude = [\"eth*\"]"))
        .hasMessageContaining("excludes all of [eth0, eth1]");
  }
}
