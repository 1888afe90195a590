package io.roundhouse.internal.config;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/**
 * Decides which rails may be used. Exclusion wins. An empty include list admits all others but
 * those in the skip list.
 */
public final class RailFilter {
  private final List<RailPattern> include;
  private final List<RailPattern> exclude;
  private final List<RailPattern> skip;

  private RailFilter(Settings.Rails rails) {
    include = rails.include().stream().map(RailPattern::parse).toList();
    exclude = rails.exclude().stream().map(RailPattern::parse).toList();
    skip = rails.skip().stream().map(RailPattern::parse).toList();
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
    Optional<String> exclusion = exclusion(device, name, addresses);
    if (exclusion.isPresent()) {
      return exclusion;
    }
    if (include.isEmpty()) {
      return skip.stream()
          .filter(pattern -> pattern.matches(device, name, addresses))
          .findFirst()
          .map(
              pattern ->
                  "it matches "
                      + pattern.text()
                      + " in roundhouse.rails.skip, and roundhouse.rails.include does not name it");
    }
    if (include.stream().anyMatch(pattern -> pattern.matches(device, name, addresses))) {
      return Optional.empty();
    }
    return Optional.of(
        "it matches nothing in roundhouse.rails.include "
            + include.stream().map(RailPattern::text).toList());
  }

  /** Like {@link #refusal}, but only if the exclude list is the reason. */
  public Optional<String> exclusion(String device, String name, List<InetAddress> addresses) {
    return exclude.stream()
        .filter(pattern -> pattern.matches(device, name, addresses))
        .findFirst()
        .map(pattern -> "it matches " + pattern.text() + " in roundhouse.rails.exclude");
  }

  /** Whether a pattern in include, such as a CIDR block, asks for this address of a rail. */
  public boolean names(InetAddress address) {
    return include.stream().anyMatch(pattern -> pattern.matches("", "", List.of(address)));
  }
}
