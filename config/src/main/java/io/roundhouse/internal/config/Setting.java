package io.roundhouse.internal.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One key's value, read with errors that name the key, the value, its origin and what is allowed.
 */
record Setting(Config config, String key) {
  private static final Duration LONGEST_DURATION = Duration.ofDays(100);
  private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  /** A comma between braces belongs to a glob. */
  private static final Pattern SEPARATOR = Pattern.compile(",(?![^{]*})");

  boolean flag() {
    return read(config::getBoolean, _ -> true, "on or off");
  }

  String text(String allowed) {
    return read(config::getString, text -> !text.isBlank(), allowed).strip();
  }

  int count(int least, int most) {
    // Config.getInt would drop a fraction without a word.
    return read(
            config::getDouble,
            value -> value >= least && value <= most && value == Math.rint(value),
            "a whole number from " + least + " to " + most)
        .intValue();
  }

  double number(int least, int most) {
    return read(
        config::getDouble,
        value -> value >= least && value <= most,
        "a number from " + least + " to " + most);
  }

  long size(long least, long most) {
    return read(
        config::getBytes,
        bytes -> bytes >= least && bytes <= most,
        "a size from " + withUnit(least) + " to " + withUnit(most));
  }

  Duration duration(Duration least) {
    return read(
        config::getDuration,
        value -> value.compareTo(least) >= 0 && value.compareTo(LONGEST_DURATION) <= 0,
        "a duration from " + least.toMillis() + "ms to " + LONGEST_DURATION.toDays() + "d");
  }

  /** A list, or a string with commas, which is all that a system property can hold. */
  List<String> list(String allowed) {
    ConfigValue value = value();
    if (value.valueType() == ConfigValueType.STRING) {
      return SEPARATOR
          .splitAsStream(config.getString(key))
          .map(String::strip)
          .filter(item -> !item.isEmpty())
          .toList();
    }
    return List.copyOf(read(config::getStringList, _ -> true, allowed));
  }

  SettingsException mustBe(String allowed) {
    return new SettingsException(complaint(allowed));
  }

  String describe() {
    return describe(key, value());
  }

  static String describe(String key, ConfigValue value) {
    return "%s is %s (set in %s)"
        .formatted(key, value.render(ConfigRenderOptions.concise()), value.origin().description());
  }

  private <T> T read(Function<String, T> getter, Predicate<T> valid, String allowed) {
    T value;
    try {
      value = getter.apply(key);
    } catch (ConfigException | IllegalArgumentException e) {
      throw new SettingsException(complaint(allowed), e);
    }
    if (!valid.test(value)) {
      throw mustBe(allowed);
    }
    return value;
  }

  private String complaint(String allowed) {
    return describe() + ": it must be " + allowed;
  }

  /** Goes through the parent, because Config.getValue refuses a null. */
  private ConfigValue value() {
    int dot = key.lastIndexOf('.');
    return Objects.requireNonNull(
        config.getObject(key.substring(0, dot)).get(key.substring(dot + 1)));
  }

  private static String withUnit(long bytes) {
    int unit = bytes == 0 ? 0 : Long.numberOfTrailingZeros(bytes) / 10;
    return (bytes >> (10 * unit)) + SIZE_UNITS.get(unit);
  }
}
