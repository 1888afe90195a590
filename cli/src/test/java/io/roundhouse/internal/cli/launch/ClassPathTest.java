package io.roundhouse.internal.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassPathTest {
  @TempDir Path folder;

  @Test
  void aStarMeansTheJarsInAFolder() throws IOException {
    Path jar = Files.createFile(folder.resolve("a.jar"));
    Files.createFile(folder.resolve("notes.txt"));

    assertThat(ClassPath.parse(folder + "/*:" + folder).entries()).containsExactly(jar, folder);
  }

  @Test
  void aProgramsOwnLoggerReplacesTheDefault() throws IOException {
    assertThat(ClassPath.of(folder).withRankRuntime().toString()).contains("slf4j-simple");

    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.writeString(services.resolve("org.slf4j.spi.SLF4JServiceProvider"), "my.Provider");

    assertThat(ClassPath.of(folder).withRankRuntime().toString()).doesNotContain("slf4j-simple");
  }
}
