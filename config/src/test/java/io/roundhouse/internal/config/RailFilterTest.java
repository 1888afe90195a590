package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RailFilterTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*",
        "mlx5_2",
        "mlx5_2:1",
        "mlx5_*:1",
        "mlx?_[0-3]",
        "mlx5_{0,2}",
        "10.1.130.7",
        "10.1.128.0/17",
        "10.1.200.9/17",
        "0.0.0.0/0",
        "fd00::/8",
        "fd12::7/128"
      })
  void matchesByDeviceNameOrAddress(String pattern) {
    assertThat(refusal(List.of("other", pattern), List.of())).isEmpty();
    assertThat(refusal(List.of(pattern), List.of("other", pattern)))
        .contains("it matches " + pattern + " in roundhouse.rails.exclude");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mlx5",
        "mlx5_2:2",
        "mlx5.2",
        "mlx5_[3-9]",
        "10.1.0.0/17",
        "10.1.130.6",
        "253.0.0.0/8",
        "fe80::/10",
        "::/96"
      })
  void matchesNothingElse(String pattern) {
    assertThat(refusal(List.of(), List.of(pattern))).isEmpty();
    assertThat(refusal(List.of(pattern), List.of()))
        .contains("it matches nothing in roundhouse.rails.include [" + pattern + "]");
  }

  @Test
  void aRailWithoutAddressesIsInNoBlock() {
    RailFilter filter = filter(List.of("0.0.0.0/0"), List.of());

    assertThat(filter.refusal("mlx5_0", "mlx5_0:1", List.of())).isPresent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a b",
        "mlx5_[",
        "mlx5_{0",
        "10.1/16",
        "10.1.*",
        "10.0.0.256/8",
        "10.0.0.0/",
        "10.0.0.0/-1",
        "10.0.0.0/33",
        "fd00::/129",
        "fd00:::/8",
        "name/24"
      })
  void refusesMalformedPatterns(String pattern) {
    assertThatThrownBy(() -> refusal(List.of(pattern), List.of()))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining('"' + pattern + '"');
  }

  @ParameterizedTest
  @ValueSource(strings = {"docker0", "br-5f2a", "veth12ab", "flannel.1", "tun0"})
  void skipsBridgesAndTunnelsUnlessTheyAreIncluded(String name) {
    RailFilter byDefault = filter(List.of(), List.of());

    assertThat(byDefault.refusal(name, name, List.of()).orElseThrow()).contains("rails.skip");
    assertThat(byDefault.refusal("br0", "br0", List.of())).isEmpty();
    assertThat(filter(List.of(name), List.of()).refusal(name, name, List.of())).isEmpty();
  }

  private static RailFilter filter(List<String> include, List<String> exclude) {
    var lists = Map.of("roundhouse.rails.include", include, "roundhouse.rails.exclude", exclude);
    return RailFilter.of(SettingsReader.read(ConfigFactory.parseMap(lists)).rails());
  }

  private static Optional<String> refusal(List<String> include, List<String> exclude) {
    List<InetAddress> addresses =
        List.of(InetAddress.ofLiteral("10.1.130.7"), InetAddress.ofLiteral("fd12::7"));
    return filter(include, exclude).refusal("mlx5_2", "mlx5_2:1", addresses);
  }
}
