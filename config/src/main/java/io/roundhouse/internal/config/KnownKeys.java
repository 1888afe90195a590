package io.roundhouse.internal.config;

import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** The keys that a section may have. Any other is a mistake. */
final class KnownKeys {
  static final String ROOT = "roundhouse";

  private final List<String> keys;

  private KnownKeys(List<String> keys) {
    this.keys = keys;
  }

  /** The keys that have defaults, below the section. An empty section takes any keys. */
  static List<String> namesIn(ConfigObject defaults) {
    List<String> names = new ArrayList<>();
    new TreeMap<>(defaults)
        .forEach(
            (name, value) -> {
              if (value instanceof ConfigObject section && !section.isEmpty()) {
                namesIn(section).forEach(member -> names.add(name + "." + member));
              } else {
                names.add(name);
              }
            });
    return names;
  }

  /** Reports all unknown keys at once. */
  static void check(Setting section, List<String> names) {
    List<String> mistakes = new ArrayList<>();
    new KnownKeys(names.stream().map(name -> section.key() + "." + name).toList())
        .visit(section.key(), section.value(), mistakes);
    if (!mistakes.isEmpty()) {
      throw new SettingsException(String.join("\n", mistakes));
    }
  }

  private void visit(String key, ConfigValue value, List<String> mistakes) {
    if (keys.contains(key)) {
      return;
    }
    List<String> members = keys.stream().filter(known -> known.startsWith(key + ".")).toList();
    if (value instanceof ConfigObject section && !section.isEmpty()) {
      new TreeMap<>(section)
          .forEach((name, child) -> visit(key + "." + ConfigUtil.joinPath(name), child, mistakes));
    } else if (members.isEmpty()) {
      mistakes.add(
          "Unknown setting %s (set in %s). Did you mean %s?"
              .formatted(key, value.origin().description(), nearest(key)));
    } else if (!(value instanceof ConfigObject)) {
      mistakes.add(
          "%s: it must be a section, with keys such as %s"
              .formatted(Setting.describe(key, value), members.getFirst()));
    }
  }

  private String nearest(String unknown) {
    String typed = unknown.toLowerCase(Locale.ROOT);
    return Collections.min(
        keys,
        Comparator.<String>comparingInt(known -> distance(typed, known))
            .thenComparingInt(known -> edits(typed, known)));
  }

  /** The right name in the wrong section counts as three typing errors. */
  private static int distance(String typed, String known) {
    return Math.min(edits(typed, known), 3 + 2 * edits(lastName(typed), lastName(known)));
  }

  private static String lastName(String key) {
    return key.substring(key.lastIndexOf('.') + 1);
  }

  /** The Levenshtein distance. */
  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
