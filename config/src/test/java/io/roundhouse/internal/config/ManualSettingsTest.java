package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every setting that the manual shows is accepted, with those on the same line. */
class ManualSettingsTest {
  private static final Pattern PROPERTY =
      Pattern.compile("-D(roundhouse\\.[\\w.-]+)=([^\\s`'\"]+)");
  private static final Pattern BLOCK = Pattern.compile("(?s)```hocon\\n(.*?)```");

  static Stream<String> shown() throws IOException {
    List<String> settings = new ArrayList<>();
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      for (Path page :
          Stream.concat(docs, Stream.of(Path.of("../README.md")))
              .filter(it -> it.toString().endsWith(".md"))
              .toList()) {
        String text = Files.readString(page);
        text.lines()
            .map(
                line ->
                    PROPERTY
                        .matcher(line)
                        .results()
                        .map(it -> it.group(1) + " = \"" + it.group(2) + "\"")
                        .collect(Collectors.joining("\n")))
            .forEach(settings::add);
        BLOCK.matcher(text).results().forEach(it -> settings.add(it.group(1)));
      }
    }
    // A profile is a file that the reader would have to make first.
    return settings.stream().filter(it -> !it.contains("profile")).distinct();
  }

  @ParameterizedTest
  @MethodSource("shown")
  void isAccepted(String setting) {
    assertThat(SettingsReader.read(ConfigFactory.parseString(setting)).transports()).isNotEmpty();
  }
}
