package io.roundhouse.internal.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Reads users' settings files. */
public final class SettingsFiles {
  private static final String ROLE = "The settings file";
  private static final int DEEPEST_INCLUDE = 20;

  private SettingsFiles() {}

  /**
   * Parses a file as HOCON, whatever its extension, and leaves substitutions unresolved.
   *
   * @throws SettingsException if the file is missing, unreadable, over 1 MiB or malformed, or if it
   *     has nothing but settings that lack their {@code roundhouse} section
   */
  public static Config parse(Path file) {
    Config config = parse(file, 0);
    // The file may hold the program's own settings too, so other keys alone are no mistake.
    Set<String> keys = new TreeSet<>(config.root().keySet());
    if (!keys.isEmpty()
        && SettingsReader.defaults()
            .resolve()
            .getObject(KnownKeys.ROOT)
            .keySet()
            .containsAll(keys)) {
      throw new SettingsException(
          "%s %s sets %s, but Roundhouse reads only what is inside roundhouse { }"
              .formatted(ROLE, file, String.join(", ", keys)));
    }
    return config;
  }

  private static Config parse(Path file, int depth) {
    if (depth > DEEPEST_INCLUDE) {
      throw new SettingsException(
          "%s %s includes itself, or lies more than %s includes deep"
              .formatted(ROLE, file, DEEPEST_INCLUDE));
    }
    ConfigParseOptions options =
        ConfigParseOptions.defaults()
            .setSyntax(ConfigSyntax.CONF)
            .setOriginDescription(file.toString())
            .setIncluder(new SiblingIncluder(file, depth));
    try {
      return ConfigFactory.parseString(TextFiles.read(file, ROLE), options);
    } catch (ConfigException e) {
      String cause = String.valueOf(e.getMessage());
      String advice =
          cause.contains("include keyword") ? ". As a key, write \"include\" in quotes" : "";
      throw new SettingsException(ROLE + " " + file + " is not valid HOCON: " + cause + advice, e);
    }
  }

  /** Looks for included files beside the including one, which parsed text cannot know of. */
  private record SiblingIncluder(Path file, int depth) implements ConfigIncluder {
    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      Path sibling = file.resolveSibling(name);
      if (Files.isRegularFile(sibling) && !name.endsWith(".properties")) {
        return parse(sibling, depth + 1).root();
      }
      // The library adds the extension to a bare name. It follows that file's own includes only
      // if its path has a folder.
      ConfigParseOptions options =
          ConfigParseOptions.defaults().setAllowMissing(context.parseOptions().getAllowMissing());
      return ConfigFactory.parseFileAnySyntax(sibling.toAbsolutePath().toFile(), options).root();
    }
  }
}
