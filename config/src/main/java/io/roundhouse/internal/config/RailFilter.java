package io.roundhouse.internal.config;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/** Decides which rails may be used. Exclusion wins, and an empty include list admits all others. */
public final class RailFilter {
  private final List<RailPattern> include;
  private final List<RailPattern> exclude;

  private RailFilter(Settings.Rails rails) {
    include = rails.include().stream().map(RailPattern::parse).toList();
    exclude = rails.exclude().stream().map(RailPattern::parse).toList();
  }

  public static RailFilter of(Settings.Rails rails) {
    return new RailFilter(rails);
  }

  /**
   * Why a rail is not admitted, or nothing if it is.
   *
   * @param device such as {@code mlx5_0}
   * @param name such as {@code mlx5_0:1}
   */
  public Optional<String> refusal(String device, String name, List<InetAddress> addresses) {
    for (RailPattern pattern : exclude) {
      if (pattern.matches(device, name, addresses)) {
        return Optional.of("it matches " + pattern.text() + " in roundhouse.rails.exclude");
      }
    }
    if (include.isEmpty()
        || include.stream().anyMatch(pattern -> pattern.matches(device, name, addresses))) {
      return Optional.empty();
    }
    return Optional.of(
        "it matches nothing in roundhouse.rails.include "
            + include.stream().map(RailPattern::text).toList());
  }
}
