package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.RailFilter;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.PortReport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The values that an adapter is given, where Soft-RoCE cannot show their effect. */
class FabricTest {
  private static final List<Integer> KEYS = List.of(0x7fff, 0x8000, 0x0002, 0x8001, 0x8002);
  private static final PortInfo INFINIBAND =
      port(false, new GidEntry(0, new Gid(0xfe80L << 48, 1), Constants.IBV_GID_TYPE_IB, 0));
  private static final PortInfo ROCE = port(true, roce(1, 0xc0000201L), roce(3, 0x0a070001L));

  private static GidEntry roce(int index, long address) {
    return new GidEntry(
        index, new Gid(0, 0xffffL << 32 | address), Constants.IBV_GID_TYPE_ROCE_V2, 0);
  }

  private static PortInfo port(boolean ethernet, GidEntry... gids) {
    return new PortInfo(
        "mlx5_0",
        1,
        Constants.IBV_PORT_ACTIVE,
        ethernet,
        false,
        4,
        5,
        1 << 30,
        0,
        List.of(gids),
        KEYS);
  }

  private static Settings settings(String text) {
    return SettingsReader.read(ConfigFactory.parseString("roundhouse {" + text + "}"));
  }

  /** The traffic class, service level, key's index, timeout, retries and source GID's index. */
  private static List<Integer> attributes(PortInfo port, String text) {
    Settings settings = settings(text);
    PortInfo chosen = port.preferring(RailFilter.of(settings.rails())::names);
    Endpoint.Target target = new Endpoint.Target(0, 0, 0, 0);
    Endpoint end = Endpoint.of(0, new QueuePair(0, 1, 0), chosen, 1, target, target);
    MemorySegment filled = QueuePair.describe(chosen, end, end, settings.verbs(), Arena.ofAuto());
    return Stream.of(
            Structs.QP_ATTR_TRAFFIC_CLASS,
            Structs.QP_ATTR_SERVICE_LEVEL,
            Structs.QP_ATTR_KEY_INDEX,
            Structs.QP_ATTR_TIMEOUT,
            Structs.QP_ATTR_RETRIES,
            Structs.QP_ATTR_SGID_INDEX)
        .map(field -> field.getInt(filled))
        .toList();
  }

  @Test
  void theDefaultsSuitEachKindOfFabric() {
    assertThat(attributes(ROCE, "")).containsExactly(106, 0, 3, 18, 6, 1);
    assertThat(attributes(INFINIBAND, "")).containsExactly(0, 0, 3, 18, 6, 0);
  }

  @Test
  void settingsReachTheQueuePair() {
    assertThat(
            attributes(
                ROCE,
                "verbs { traffic-class = 160, service-level = 3, partition-key = 0x2, ack-timeout = 4s, retries = 2 }, rails.\"include\" = 10.7.0.0/16"))
        .containsExactly(160, 3, 4, 20, 2, 3);
    assertThat(attributes(INFINIBAND, "verbs.partition-key = 0xFFFF").get(2)).isZero();
    assertThatThrownBy(() -> attributes(INFINIBAND, "verbs.partition-key = 0x8009"))
        .hasMessageContaining("not in the partition 0x8009");
    assertThatThrownBy(() -> settings("verbs.partition-key = 8001")).hasMessageContaining("0x8001");
  }

  @Test
  void aReportPutsTheAddressThatIncludeNamesFirst() {
    PortReport report =
        ROCE.report()
            .preferring(RailFilter.of(settings("rails.\"include\" = 10.7.0.0/16").rails())::names);
    assertThat(report.addresses().getFirst()).isEqualTo(InetAddress.ofLiteral("10.7.0.1"));
  }

  @Test
  void theSearchForTheInlineSizeFindsCommonLimitsAndEndsAtNothing() {
    assertThat(IntStream.iterate(220, QueuePair::lessInline).limit(15))
        .contains(128, 96, 48)
        .endsWith(16, 0);
  }
}
