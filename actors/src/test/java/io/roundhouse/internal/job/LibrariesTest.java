package io.roundhouse.internal.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.ConfigurationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibrariesTest {
  @ParameterizedTest
  @CsvSource({"2.6.10, not tested. Roundhouse needs", "2.10.5, has no licence key"})
  void anUntestedAkkaIsRefusedByNameWithTheCure(String version, String remark) {
    assertThatThrownBy(() -> Libraries.requireTested(version))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("Akka " + version, remark, "2.6.21");
  }
}
