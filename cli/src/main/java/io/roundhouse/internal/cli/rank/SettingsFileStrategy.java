package io.roundhouse.internal.cli.rank;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.DefaultConfigLoadingStrategy;
import io.roundhouse.internal.config.SettingsFiles;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes {@code ConfigFactory.load()} in a rank read the file of {@code --config} just as the
 * launcher did, and lay it over the program's own {@code application.conf}.
 */
public final class SettingsFileStrategy extends DefaultConfigLoadingStrategy {
  private static final String FILE_PROPERTY = "io.roundhouse.launcher.config";

  public static List<String> jvmOptions(Path file) {
    return List.of(
        "-Dconfig.strategy=" + SettingsFileStrategy.class.getName(),
        "-D" + FILE_PROPERTY + "=" + file);
  }

  @Override
  public Config parseApplicationConfig(ConfigParseOptions options) {
    return SettingsFiles.parse(Path.of(System.getProperty(FILE_PROPERTY)))
        .withFallback(super.parseApplicationConfig(options));
  }
}
