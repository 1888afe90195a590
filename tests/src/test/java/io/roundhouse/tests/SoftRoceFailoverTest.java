package io.roundhouse.tests;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("lab")
@Tag("guest")
class SoftRoceFailoverTest {
  private static final RailDrill.Lab GUEST =
      new RailDrill.Lab(
          "ip link set rail%d down",
          "ip link set rail%d up",
          "/sys/class/infiniband/rxe%d/ports/1/hw_counters/sent_pkts",
          600,
          100_000,
          2);

  @ParameterizedTest
  @ValueSource(strings = {"single", "per-rail"})
  void bothDevicesCarryStripesAndEitherLinkMayGoDown(String threading) {
    LocalCluster.of(2)
        .withConfig(
            ConfigFactory.parseString(
                "roundhouse { transports = verbs, rails.threading = " + threading + " }"))
        .withTimeout(Duration.ofMinutes(3))
        .run(world -> new RailDrill(world, GUEST).run());
  }
}
