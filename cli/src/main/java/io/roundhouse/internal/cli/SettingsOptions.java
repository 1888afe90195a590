package io.roundhouse.internal.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.cli.launch.ClassPath;
import io.roundhouse.internal.cli.rank.SettingsFileStrategy;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsFiles;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.planner.Planner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import picocli.CommandLine.Option;

/** The options that change settings. They reach the ranks as system properties. */
final class SettingsOptions {
  @Option(names = "--config", paramLabel = "FILE", description = "A HOCON file of settings.")
  Optional<Path> file = Optional.empty();

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      mapFallbackValue = "",
      description = "A setting or other system property, such as -Droundhouse.transports=shm.")
  Map<String, String> properties = new LinkedHashMap<>();

  List<String> asJvmOptions() {
    List<String> options = new ArrayList<>();
    file.map(SettingsFileStrategy::jvmOptions).ifPresent(options::addAll);
    properties.forEach((key, value) -> options.add("-D" + key + "=" + value));
    return options;
  }

  /** Validates what {@code ConfigFactory.load()} will find in a rank with this class path. */
  Settings read(ClassPath classPath) {
    warnOfMissingPrefixes();
    Properties overrides = new Properties();
    overrides.putAll(properties);
    try {
      Settings settings =
          classPath.search(
              loader ->
                  SettingsReader.read(
                      ConfigFactory.parseProperties(overrides)
                          .withFallback(ConfigFactory.systemProperties())
                          .withFallback(
                              file.map(SettingsOptions::parse).orElse(ConfigFactory.empty()))
                          .withFallback(application(loader))
                          .withFallback(ConfigFactory.defaultReferenceUnresolved(loader))
                          .resolve()));
      // Only the planner knows the algorithms' names.
      var _ = new Planner(settings.collectives());
      return settings;
    } catch (ConfigException e) {
      throw new SettingsException("bad settings: " + e.getMessage(), e);
    }
  }

  /** Only a warning, since the program may have a property of that name. */
  private void warnOfMissingPrefixes() {
    for (String key : properties.keySet()) {
      if (looksLikeASetting(key)) {
        System.err.printf(
            "roundhouse: -D%s does not change a setting. Did you mean -Droundhouse.%1$s?%n", key);
      }
    }
  }

  /** Single words such as "profile" are too common among programs' own properties. */
  private static boolean looksLikeASetting(String key) {
    return key.matches("transports|[a-z-]+(\\.[a-z-]+)+")
        && ConfigFactory.defaultReferenceUnresolved().hasPath("roundhouse." + key);
  }

  private Config application(ClassLoader loader) {
    String replacement = properties.get("config.file");
    return replacement != null
        ? parse(Path.of(replacement))
        : ConfigFactory.parseResourcesAnySyntax(
            loader, properties.getOrDefault("config.resource", "application"));
  }

  private static Config parse(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new SettingsException(file + " must be a plain file, since every rank reads it");
    }
    return SettingsFiles.parse(file);
  }
}
