package io.roundhouse;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.stream.IntStream;

/** Clusters and data for tests. The lab picks the transport with a system property. */
final class Clusters {
  /** Small enough that short messages wrap the rings, run out of slots and take many chunks. */
  static final String TINY =
      """
      messages { eager-limit = 256, ring-size = 4KiB }
      pipeline { first-chunk = 192, largest-chunk = 4KiB, slots = 3, window = 2 }
      """;

  private Clusters() {}

  /** The timeout allows for emulation. */
  static LocalCluster of(int ranks, String settings) {
    return LocalCluster.of(ranks)
        .withConfig(ConfigFactory.parseString("roundhouse {\n" + settings + "\n}"))
        .withTimeout(Duration.ofMinutes(3));
  }

  static LocalCluster of(int ranks) {
    return of(ranks, "");
  }

  static int[] pattern(int count, int seed) {
    return IntStream.range(0, count).map(i -> i * 31 + seed * 1_000_003 + 1).toArray();
  }
}
