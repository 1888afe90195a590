package io.roundhouse.internal.transport.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlatformTest {
  private static Platform of(String settings, boolean oneProcess, String system) {
    return Platform.of(
        SettingsReader.read(ConfigFactory.parseString(settings)), oneProcess, system);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Linux", "Mac OS X", "Windows 11"})
  void aJobInOneProcessNeedsOnlyJava(String system) {
    assertThat(of("", true, system)).isInstanceOf(JavaPlatform.class);
    assertThat(of("roundhouse.transports = in-process", true, system))
        .isInstanceOf(JavaPlatform.class);
  }

  @Test
  void transportsThatAreSetCountEvenIfTheyEqualTheDefault() {
    assertThat(of("roundhouse.transports = [shm, verbs, tcp]", true, "Linux"))
        .isInstanceOf(LinuxPlatform.class);
    assertThat(of("", false, "Linux")).isInstanceOf(LinuxPlatform.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a = 1 | false | Mac OS X | A job of several processes needs Linux. On Mac OS X, a job works if all its ranks are threads of one JVM",
        "roundhouse.transports = tcp | true | Windows 11 | The transport tcp needs Linux",
        "roundhouse.transports = in-process | false | Linux | this job has several processes",
        "roundhouse.transports = [in-process, tcp] | true | Linux | or in-process alone"
      })
  void saysInOneLineWhatWorks(String settings, boolean oneProcess, String system, String message) {
    assertThatThrownBy(() -> of(settings, oneProcess, system))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }
}
