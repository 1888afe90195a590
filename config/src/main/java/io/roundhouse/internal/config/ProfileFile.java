package io.roundhouse.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Stores a {@link Profile} as HOCON. The file is one section, so a truncated one does not parse.
 * That section is {@code roundhouse.profile}, so the file is also valid as settings.
 */
public final class ProfileFile {
  static final int FORMAT = 1;
  static final String KEY = KnownKeys.ROOT + ".profile";

  private static final String ROLE = "The profile";
  private static final int DIGEST_BYTES = 8;

  private ProfileFile() {}

  /**
   * Reads a profile of this or an earlier format.
   *
   * @throws SettingsException if it cannot, with the file's name and the cause
   */
  public static Profile read(Path file) {
    String text = TextFiles.read(file, ROLE);
    try {
      Config config = parse(text, file.toString());
      if (config.isEmpty()) {
        throw new SettingsException("it is empty");
      }
      if (!config.isResolved()) {
        throw new SettingsException("it has a ${substitution}, and a profile must stand alone");
      }
      if (!config.hasPath(KEY + ".format")) {
        throw new SettingsException(
            "it has no " + KEY + ".format, so roundhouse tune did not write it");
      }
      return ProfileReader.read(new Setting(config, KEY, "profile"));
    } catch (ConfigException e) {
      throw new SettingsException(
          "%s %s is damaged or cut short: %s".formatted(ROLE, file, e.getMessage()), e);
    } catch (SettingsException e) {
      throw new SettingsException(
          "%s %s cannot be used: %s".formatted(ROLE, file, e.getMessage()), e);
    }
  }

  /** Replaces the file in one step. Measurements keep six significant digits. */
  public static void write(Profile profile, Path file) throws IOException {
    TextFiles.replace(file, ProfileText.of(profile));
  }

  /** Settings that hold the profile itself, for ranks that have no file of it. */
  public static Config asSettings(Profile profile) {
    return parse(ProfileText.of(profile), "a profile in memory");
  }

  /** The same for equal profiles, however their files are laid out. */
  static String digest(Profile profile) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(ProfileText.of(profile).getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  private static Config parse(String text, String origin) {
    return ConfigFactory.parseString(
        text,
        ConfigParseOptions.defaults().setOriginDescription(origin).setIncluder(new NoIncludes()));
  }

  /** The parser would itself follow any kind of include that this did not implement. */
  private static final class NoIncludes
      implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
      return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
      throw new SettingsException("it includes " + name + ", and a profile must stand alone");
    }

    @Override
    public ConfigObject includeFile(ConfigIncludeContext context, File file) {
      return include(context, file.toString());
    }

    @Override
    public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
      return include(context, url.toString());
    }

    @Override
    public ConfigObject includeResources(ConfigIncludeContext context, String name) {
      return include(context, name);
    }
  }
}
