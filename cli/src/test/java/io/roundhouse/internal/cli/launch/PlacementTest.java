package io.roundhouse.internal.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.cli.hosts.HostList;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  @ParameterizedTest
  @CsvSource({
    "localhost, rsh, true, false",
    "head, rsh, true, false",
    "HEAD.example.org, , true, false",
    "127.0.0.2, , true, false",
    "::1, rsh, true, true",
    "me@localhost, , true, true",
    "head.other.org, , false, true",
    "192.0.2.7, , false, true"
  })
  void knowsThisHostByNameAlone(String host, String shell, boolean here, boolean needsShell) {
    var hosts = HostList.parse("localhost," + host).place(2);
    var placement = new RankPlacement(hosts, Optional.ofNullable(shell), "head.example.org");

    assertThat(placement.isAllOnThisHost()).isEqualTo(here);
    assertThat(placement.shellFor(1).isPresent()).isEqualTo(needsShell);
  }
}
