package io.roundhouse.internal.config;

import static io.roundhouse.internal.config.SettingsReaderTest.read;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.config.Profile.Curve;
import io.roundhouse.internal.config.Profile.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileFileTest {
  private static final Path STORED = Path.of("src/test/resources/profile-format-1.conf");
  private static final String TUNED = "profile = \"" + STORED + "\"\n";
  private static final Profile PROFILE =
      new Profile(
          new Profile.Origin(Instant.parse("2026-01-31T12:00:00Z"), 6, 3),
          List.of(new Profile.Rail("tcp", "eth0", "10.1.0.0/24", 50e-6, 4.5e-6, 1.2e9)),
          new Profile.Pipeline(9e9, 1.5e-6, 80e-6, 32768, 2, 262144, 65536),
          List.of(
              new Curve(
                  "alltoall",
                  "pairwise",
                  List.of(new Sample(8, 260e-6), new Sample(65536, 2150.5e-6)),
                  Optional.of(new Profile.Signature(1.25, 300e-6, 65536))),
              new Curve(
                  "barrier", "dissemination", List.of(new Sample(0, 155e-6)), Optional.empty())));

  @TempDir Path folder;

  @Test
  void readsFormatOneHoweverItWasSaved() throws IOException {
    String windows = Files.readString(STORED).replace("\n", "\r\n");

    assertThat(ProfileFile.read(STORED)).isEqualTo(PROFILE);
    assertThat(ProfileFile.read(save("\ufeff" + windows))).isEqualTo(PROFILE);
    assertThat(ProfileFile.read(Files.writeString(folder.resolve("wide"), windows, UTF_16)))
        .isEqualTo(PROFILE);
  }

  @Test
  void readsWhatItWroteAndNamesStayText() throws IOException {
    var rail = new Profile.Rail("tcp", "a\"b\n${HOME} } # %s é", "", 1e-6, 0, 1e6);
    Profile odd =
        new Profile(PROFILE.origin(), List.of(rail), PROFILE.pipeline(), PROFILE.curves());
    Path file = save("an older one");

    ProfileFile.write(odd, file);

    assertThat(ProfileFile.read(file)).isEqualTo(odd);
    assertThat(folder.toFile().list()).containsExactly("net.conf");
    assertThat(SettingsReader.read(ProfileFile.asSettings(odd)).profile()).contains(odd);
  }

  @Test
  void refusesAFileThatIsCutAnywhere() throws IOException {
    String text = Files.readString(STORED).strip();
    for (int length = text.length() - 1; length >= 0; length -= 7) {
      assertRefused(save(text.substring(0, length)), "The profile");
    }
  }

  @Test
  void refusesWhatIsNoProfile() throws IOException {
    assertRefused(folder.resolve("missing"), "does not exist");
    assertRefused(folder, "cannot be read");
    assertRefused(save(""), "empty");
    assertRefused(save("roundhouse.transports = [tcp]"), "did not write it");
    assertRefused(save("<html>"), "damaged");
    assertRefused(save(" ".repeat(2 << 20)), "limit of 1 MiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          format = 1 | format = 2, novelty = 1 | format 2 is newer
          latency-us = 50 | latency-us = -50 | rails[0].latency-us is -50
          latency-us = 50 | latency = 50 | the key latency-us
          latency-us = 50 | latency-us = ${HOME} | substitution
          gamma = 1.25 | gamma = NaN | signature.gamma
          mb-per-s = 1200 | mb-per-s = 0 | above 0
          65536, us | 8, us | larger than in the sample before
          hosts = 3 | hosts = 7 | from 1 to 6
          2026-01-31T | yesterday | a time such as
          262144 | 4096 | first-chunk-bytes
          signature { | signatur { | Did you mean
          curves = [ | pipeline = 3, curves = [ | profile.pipeline is 3
          format = 1 | include "other.conf" | includes other.conf
          format = 1 | include url("file:///nowhere") | includes file:
          """)
  void namesTheFileAndTheCause(String good, String bad, String cause) throws IOException {
    assertRefused(save(Files.readString(STORED).replace(good, bad)), cause);
  }

  @Test
  void standsInForWhatIsAuto() {
    assertThat(read("").profile()).isEmpty();
    assertThat(read("").messages().eagerLimit()).isEqualTo(8192);
    assertThat(read("").pipeline())
        .isEqualTo(new Settings.Pipeline(16384, 1.25, 131072, 1 << 20, 32, 8, 96 << 10, 4 << 20));
    assertThat(read(TUNED).pipeline())
        .isEqualTo(new Settings.Pipeline(32768, 2, 262144, 262144, 32, 8, 240_000, 4 << 20));
    assertThat(read(TUNED).messages().eagerLimit()).isEqualTo(65536 / 4 - 256);
    assertThat(read(TUNED + "messages.ring-size = 1MiB").messages().eagerLimit()).isEqualTo(16384);
  }

  @Test
  void yieldsToWhatIsExplicit() {
    assertThat(read(TUNED + "pipeline { largest-chunk = 8KiB, growth = 3, port-window = 1MiB }"))
        .extracting(Settings::pipeline)
        .isEqualTo(new Settings.Pipeline(8192, 3, 8192, 8192, 32, 8, 1 << 20, 1 << 20));
    assertThat(read(TUNED + "pipeline.first-chunk = 1MiB").pipeline().largestChunk())
        .isEqualTo(1 << 20);
    assertThat(read(TUNED + "messages.eager-limit = 100").messages().eagerLimit()).isEqualTo(100);
  }

  @Test
  void ranksMustShareTheContentButNotTheFile() throws IOException {
    Path copy = folder.resolve("copy");
    ProfileFile.write(PROFILE, copy);
    Path other = save(Files.readString(STORED).replace("us = 155", "us = 156"));

    assertThat(read("profile = \"" + copy + "\"").shared()).isEqualTo(read(TUNED).shared());
    assertThat(read("profile = \"" + other + "\"").shared()).isNotEqualTo(read(TUNED).shared());
  }

  private Path save(String text) throws IOException {
    return Files.writeString(folder.resolve("net.conf"), text);
  }

  private static void assertRefused(Path file, String cause) {
    assertThatThrownBy(() -> ProfileFile.read(file))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }
}
