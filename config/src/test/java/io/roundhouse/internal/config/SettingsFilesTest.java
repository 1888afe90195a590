package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFilesTest {
  private static final String TEXT =
      "roundhouse {\n  # größer\n  transports = [shm]\n  pipeline.window = 3\n}\n";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"job.conf", "job.json", "job.properties", "my job"})
  void readsHoconWhateverTheExtension(String name) throws IOException {
    assertThat(SettingsReader.read(SettingsFiles.parse(write(name, TEXT))).pipeline().window())
        .isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void ignoresByteOrderMarksAndCarriageReturns(String charset) throws IOException {
    String saved = "\uFEFF" + TEXT.replace("\n", "\r\n");
    Path file = Files.writeString(directory.resolve("saved"), saved, Charset.forName(charset));

    assertThat(SettingsFiles.parse(file)).isEqualTo(SettingsFiles.parse(write("clean", TEXT)));
  }

  @Test
  void refusesSettingsWithoutTheirSectionButNotAProgramsOwn() throws IOException {
    assertRefused(
        write("bare", "transports = [tcp]\npipeline.window = 3"),
        "sets pipeline, transports, but Roundhouse reads only what is inside roundhouse { }");
    assertThat(
            SettingsFiles.parse(write("own", "limits.cells = 5\nsolver = cg"))
                .getInt("limits.cells"))
        .isEqualTo(5);
  }

  @Test
  void includesFilesBesideIt() throws IOException {
    Path base = write("base.conf", TEXT);

    assertThat(SettingsFiles.parse(write("job", "include \"base.conf\"")))
        .isEqualTo(SettingsFiles.parse(base));
    assertRefused(write("job", "include required(\"gone.conf\")"), "gone.conf");
  }

  @Test
  void aLoneCarriageReturnEndsAComment() throws IOException {
    assertThat(SettingsFiles.parse(write("saved", "# Mine\r" + TEXT.replace('\n', '\r'))))
        .isEqualTo(SettingsFiles.parse(write("clean", TEXT)));
  }

  @Test
  void readsIncludedFilesAsItDoesTheFirst() throws IOException {
    Path wide = Files.writeString(directory.resolve("wide.conf"), TEXT, StandardCharsets.UTF_16);
    write("site.hocon", "include \"wide.conf\"");

    assertThat(SettingsFiles.parse(write("job", "include \"site.hocon\"")))
        .isEqualTo(SettingsFiles.parse(wide));
    assertRefused(write("loop.conf", "include \"loop.conf\""), "includes itself");
  }

  @Test
  void anIncludeMayLeaveOutItsExtensionOrBeMissing() throws IOException {
    Path base = write("base.conf", TEXT);

    assertThat(SettingsFiles.parse(write("job", "include \"base\"\ninclude \"gone.conf\"")))
        .isEqualTo(SettingsFiles.parse(base));
  }

  @Test
  void laterErrorsPointAtFileAndLine() throws IOException {
    Path file = write("job.conf", "\nroundhouse.pipeline.windw = 1");

    assertThatThrownBy(() -> SettingsReader.read(SettingsFiles.parse(file)))
        .hasMessageContaining(file + ": 2");
  }

  @Test
  void saysWhyAFileIsUnusable() throws IOException {
    assertRefused(directory.resolve("missing.conf"), "does not exist");
    assertRefused(directory, "cannot be read");
    assertRefused(write("large", " ".repeat((1 << 20) + 1)), "limit of 1 MiB");
    assertRefused(write("broken", "a = 1\nb = ]"), "broken: 2");
    assertRefused(write("keyword", "rails { include = [] }"), "write \"include\" in quotes");
  }

  private static void assertRefused(Path file, String reason) {
    assertThatThrownBy(() -> SettingsFiles.parse(file))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(file.toString(), reason);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
