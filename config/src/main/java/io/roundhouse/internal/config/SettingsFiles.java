package io.roundhouse.internal.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads users' settings files. */
public final class SettingsFiles {
  private static final int LARGEST_FILE_BYTES = 1 << 20;

  private SettingsFiles() {}

  /**
   * Parses a file as HOCON, whatever its extension, and leaves substitutions unresolved.
   *
   * @throws SettingsException if the file is missing, unreadable, over 1 MiB or malformed
   */
  public static Config parse(Path file) {
    ConfigParseOptions options =
        ConfigParseOptions.defaults()
            .setSyntax(ConfigSyntax.CONF)
            .setOriginDescription(file.toString())
            .setIncluder(new SiblingIncluder(file));
    try {
      return ConfigFactory.parseString(decode(read(file)), options);
    } catch (ConfigException e) {
      String cause = String.valueOf(e.getMessage());
      String advice =
          cause.contains("include keyword") ? ". As a key, write \"include\" in quotes" : "";
      throw new SettingsException(problem(file, "is not valid HOCON: " + cause + advice), e);
    }
  }

  private static byte[] read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE_BYTES + 1);
      if (bytes.length > LARGEST_FILE_BYTES) {
        throw new SettingsException(problem(file, "is larger than the limit of 1 MiB"));
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new SettingsException(problem(file, "does not exist"), e);
    } catch (AccessDeniedException e) {
      throw new SettingsException(problem(file, "cannot be read: permission denied"), e);
    } catch (IOException e) {
      throw new SettingsException(problem(file, "cannot be read: " + e.getMessage()), e);
    }
  }

  /** Windows tools save UTF-16 with a mark. The mark of UTF-8 is white space to HOCON. */
  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    return new String(bytes, mark == 0xfeff || mark == 0xfffe ? UTF_16 : UTF_8);
  }

  private static String problem(Path file, String what) {
    return "The settings file " + file + " " + what;
  }

  /** Looks for included files beside the including one, which parsed text cannot know of. */
  private record SiblingIncluder(Path file) implements ConfigIncluder {
    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      ConfigParseOptions options =
          ConfigParseOptions.defaults().setAllowMissing(context.parseOptions().getAllowMissing());
      return ConfigFactory.parseFileAnySyntax(file.resolveSibling(name).toFile(), options).root();
    }
  }
}
