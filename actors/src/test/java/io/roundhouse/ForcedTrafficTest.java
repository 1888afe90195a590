package io.roundhouse;

import io.roundhouse.Wiretap.Sign;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of collective on each protocol. */
class ForcedTrafficTest {
  /** Short messages take several chunks, and a chunk has several blocks. */
  private static final String SMALL =
      """
      messages.eager-limit = 2KiB
      pipeline { first-chunk = 6KiB, largest-chunk = 12KiB, slots = 9, window = 2 }
      """;

  @ParameterizedTest
  @MethodSource("io.roundhouse.Protocol#forced")
  void mixedTraffic(Protocol protocol) throws Exception {
    Forced forced = new Forced(protocol);
    forced.run(3, SMALL, world -> MixedTrafficTest.mix(world, 7, 150));
    assertRan(forced, protocol);
  }

  @Tag("large")
  @Tag("host")
  @ParameterizedTest
  @MethodSource("io.roundhouse.Protocol#forced")
  void everyAlgorithm(Protocol protocol) throws Exception {
    Forced forced = new Forced(protocol);
    for (AlgorithmsTest.Choice choice : AlgorithmsTest.choices()) {
      forced.run(3, SMALL + choice.settings(), choice.program(AlgorithmsTest.everyWay(2, 5003)));
    }
    assertRan(forced, protocol);
  }

  /** Here it is a race whether an advertisement comes in time to start a message. */
  private static void assertRan(Forced forced, Protocol protocol) {
    forced.assertSeen(protocol == Protocol.RECEIVER_FIRST ? Sign.ADVERTISEMENT : protocol.sign);
  }
}
