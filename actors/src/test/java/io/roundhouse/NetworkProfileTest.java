package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkProfileTest {
  private static final Path SAMPLE = Path.of("../config/samples/profile-100g.conf");
  private static final NetworkProfile NETWORK = NetworkProfile.load(SAMPLE);

  @ParameterizedTest
  @EnumSource
  void exactlyOneAlgorithmIsChosen(Operation operation) {
    for (int ranks : new int[] {1, 2, 19}) {
      for (long bytes : new long[] {0, 13, 1 << 20}) {
        assertThat(NETWORK.predict(operation.key(), ranks, bytes))
            .allSatisfy(each -> assertThat(each.seconds()).isBetween(ranks == 1 ? 0 : 2e-6, 1.0))
            .filteredOn(Prediction::chosen)
            .hasSize(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "format = 1, format = 99, is newer",
    "curves = [], curves = [, is damaged",
    "ranks = 2, ranks = 2000000000, the limit is 16384"
  })
  void anUnusableFileIsAConfigurationError(
      String good, String bad, String expected, @TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("p.conf"), Files.readString(SAMPLE).replace(good, bad));

    assertThatThrownBy(() -> NetworkProfile.load(file))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining(expected);
  }

  @Test
  void theManualsScalingTableIsWhatIsPredicted() throws IOException {
    var table = new StringBuilder();
    for (String operation : List.of("alltoall", "allreduce", "broadcast")) {
      for (long bytes : new long[] {8, 1 << 16, 1 << 22}) {
        table.append(String.format(Locale.ROOT, "| %s | %,d |", operation, bytes));
        for (int ranks = 16; ranks <= 4096; ranks *= 4) {
          table.append(cell(operation, ranks, bytes));
        }
        table.append('\n');
      }
    }

    assertThat(Files.readString(Path.of("../docs/tuning.md"))).contains(table);
  }

  private static String cell(String operation, int ranks, long bytes) {
    Prediction chosen =
        NETWORK.predict(operation, ranks, bytes).stream()
            .filter(Prediction::chosen)
            .findFirst()
            .orElseThrow();
    boolean direct = operation.equals("alltoall") && !chosen.algorithm().equals("bruck");
    return String.format(
        Locale.ROOT, " %,.1f %s |", chosen.seconds() * 1e6, direct ? "direct" : chosen.algorithm());
  }
}
