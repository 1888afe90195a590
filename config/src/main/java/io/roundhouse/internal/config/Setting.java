package io.roundhouse.internal.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * One key's value, read with errors that name the key, the value, its origin and what is allowed.
 *
 * @param path where the value is in {@code config}
 * @param key its full name, which differs from the path inside a list
 */
record Setting(Config config, String path, String key) {
  private static final Duration LONGEST_DURATION = Duration.ofDays(100);
  private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  /** A comma between braces belongs to a glob. */
  private static final Pattern SEPARATOR = Pattern.compile(",(?![^{]*})");

  static Setting root(Config config) {
    return new Setting(config, KnownKeys.ROOT, KnownKeys.ROOT);
  }

  Setting member(String name) {
    return new Setting(config, path + "." + name, key + "." + name);
  }

  /** A member that has no default. */
  Setting required(String name) {
    if (!(value() instanceof ConfigObject) || !member(name).isSet()) {
      throw mustBe("a section with the key " + name);
    }
    return member(name);
  }

  boolean isSet() {
    return config.hasPathOrNull(path);
  }

  /** The sections in a list. */
  List<Setting> sections(String allowed) {
    List<Setting> sections = new ArrayList<>();
    for (ConfigValue section : read(config::getObjectList, _ -> true, allowed)) {
      sections.add(new Setting(section.atKey("item"), "item", key + "[" + sections.size() + "]"));
    }
    return sections;
  }

  /** The values in a section whose keys are the user's own. A key may have dots, quoted or not. */
  Map<String, Setting> entries(String allowed) {
    Map<String, Setting> entries = new TreeMap<>();
    for (var entry : read(config::getConfig, _ -> true, allowed).entrySet()) {
      entries.put(String.join(".", ConfigUtil.splitPath(entry.getKey())), member(entry.getKey()));
    }
    return entries;
  }

  /** {@code PER_RAIL} is written {@code per-rail}. */
  <E extends Enum<E>> E choice(E[] choices) {
    List<String> names =
        Arrays.stream(choices)
            .map(choice -> choice.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    String allowed = "one of " + String.join(", ", names);
    return choices[names.indexOf(read(config::getString, names::contains, allowed))];
  }

  double positive(int most) {
    return read(
        config::getDouble,
        value -> value > 0 && value <= most,
        "a number above 0 and up to " + most);
  }

  Optional<Duration> durationOrNone(Duration least) {
    return is("none") ? Optional.empty() : Optional.of(duration(least));
  }

  /** Whether nobody has set it. Then it gives way to the settings that it depends on. */
  boolean isDefault() {
    return String.valueOf(value().origin().resource()).endsWith("reference.conf");
  }

  boolean isAuto() {
    return is("auto");
  }

  private boolean is(String word) {
    return word.equals(value().unwrapped());
  }

  boolean flag() {
    return read(config::getBoolean, _ -> true, "on or off");
  }

  String text(String allowed) {
    return read(config::getString, text -> !text.isBlank(), allowed).strip();
  }

  String anyText() {
    return read(config::getString, _ -> true, "text");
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
          .splitAsStream(config.getString(path))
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
      value = getter.apply(path);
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
  ConfigValue value() {
    List<String> names = ConfigUtil.splitPath(path);
    List<String> parents = names.subList(0, names.size() - 1);
    Config parent = parents.isEmpty() ? config : config.getConfig(ConfigUtil.joinPath(parents));
    return Objects.requireNonNull(parent.root().get(names.getLast()));
  }

  private static String withUnit(long bytes) {
    int unit = bytes == 0 ? 0 : Long.numberOfTrailingZeros(bytes) / 10;
    return (bytes >> (10 * unit)) + SIZE_UNITS.get(unit);
  }
}
