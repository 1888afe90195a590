package io.roundhouse.internal.config;

import com.typesafe.config.Config;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** One entry of {@code roundhouse.hosts}: settings for the hosts whose names match. */
record HostOverrides(List<PathMatcher> globs, Config settings) {
  private static final String MATCH = "match";

  /** The entries in order. The names are those of all keys below {@code roundhouse}. */
  static List<HostOverrides> in(Config config, List<String> names) {
    return Setting.root(config)
        .member("hosts")
        .sections("a list such as [{ match = \"gpu*\", rails.exclude = [eth2] }]")
        .stream()
        .map(entry -> read(entry, names))
        .toList();
  }

  boolean applyTo(String hostName) {
    String full = hostName.toLowerCase(Locale.ROOT);
    return Stream.of(full, full.replaceFirst("\\..*", ""))
        .anyMatch(name -> globs.stream().anyMatch(glob -> glob.matches(Path.of(name))));
  }

  Config over(Config general) {
    return settings.withFallback(general);
  }

  private static HostOverrides read(Setting entry, List<String> names) {
    KnownKeys.check(entry, Stream.concat(Stream.of(MATCH), names.stream()).toList());
    Config settings = entry.config().getConfig(entry.path()).withoutPath(MATCH);
    for (String section : settings.root().keySet()) {
      if (!List.of("transports", "rails", "progress").contains(section)) {
        throw entry
            .member(section)
            .mustBe("set for all hosts, as only transports, rails and progress may differ");
      }
    }
    return new HostOverrides(globs(entry.required(MATCH)), settings.atKey(KnownKeys.ROOT));
  }

  private static List<PathMatcher> globs(Setting match) {
    String allowed = "one or more globs over a host's name, such as \"gpu*\"";
    List<String> globs = match.list(allowed);
    if (globs.isEmpty()) {
      throw match.mustBe(allowed);
    }
    try {
      return globs.stream()
          .map(glob -> "glob:" + glob.toLowerCase(Locale.ROOT))
          .map(FileSystems.getDefault()::getPathMatcher)
          .toList();
    } catch (PatternSyntaxException e) {
      throw match.mustBe(allowed + " (" + e.getDescription() + ")");
    }
  }
}
