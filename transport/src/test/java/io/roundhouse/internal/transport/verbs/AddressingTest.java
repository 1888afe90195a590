package io.roundhouse.internal.transport.verbs;

import static io.roundhouse.internal.transport.verbs.Constants.IBV_GID_TYPE_IB;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_GID_TYPE_ROCE_V1;
import static io.roundhouse.internal.transport.verbs.Constants.IBV_GID_TYPE_ROCE_V2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.LinkOffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressingTest {
  private static final long DEFAULT_PREFIX = 0xfe80L << 48;
  private static final Gid LINK_LOCAL = new Gid(DEFAULT_PREFIX, 0x0202_c9ff_fe00_0001L);
  private static final Gid IPV4 = new Gid(0, 0xffff_c000_02c9L);
  private static final Gid IPV6 = new Gid(0x2001_0db8_0001_00ffL, 0x1234);

  @Test
  void prefersVersionTwoThenIpv4ThenIpv6ThenLinkLocal() {
    List<GidEntry> table = new ArrayList<>();
    for (Gid gid : List.of(LINK_LOCAL, IPV6, IPV4)) {
      table.add(new GidEntry(table.size(), gid, IBV_GID_TYPE_ROCE_V1, 2));
      table.add(new GidEntry(table.size(), gid, IBV_GID_TYPE_ROCE_V2, 2));
    }
    for (int expected : new int[] {5, 3, 1, 4, 2, 0}) {
      GidEntry chosen = GidEntry.choose(table).orElseThrow();
      assertThat(chosen.index()).isEqualTo(expected);
      table.remove(chosen);
    }
  }

  @Test
  void passesOverUnassignedRows() {
    GidEntry zero = new GidEntry(0, new Gid(0, 0), IBV_GID_TYPE_ROCE_V2, 0);
    GidEntry prefixOnly = new GidEntry(1, new Gid(DEFAULT_PREFIX, 0), IBV_GID_TYPE_IB, 0);
    assertThat(GidEntry.choose(List.of(zero, prefixOnly))).isEmpty();
  }

  @Test
  void masksAddressesToTheirSubnets() {
    assertThat(IPV4.subnet(24)).isEqualTo("192.0.2.0/24");
    assertThat(IPV4.subnet(25)).isEqualTo("192.0.2.128/25");
    assertThat(IPV4.subnet(32)).isEqualTo("192.0.2.201/32");
    assertThat(IPV6.subnet(48)).isEqualTo("2001:db8:1:0:0:0:0:0/48");
    assertThat(IPV6.subnet(64)).isEqualTo("2001:db8:1:ff:0:0:0:0/64");
    assertThat(IPV6.subnet(120)).isEqualTo("2001:db8:1:ff:0:0:0:1200/120");
  }

  @Test
  void routesGloballyOnRoceAcrossSubnetsAndWhereRequired() {
    Endpoint plain = end(LINK_LOCAL, IBV_GID_TYPE_IB, false, 5);
    Endpoint requiring = end(LINK_LOCAL, IBV_GID_TYPE_IB, true, 5);
    Endpoint roce = end(IPV4, IBV_GID_TYPE_ROCE_V2, false, 5);
    assertThat(plain.routesGloballyTo(plain)).isFalse();
    assertThat(plain.routesGloballyTo(requiring)).isTrue();
    assertThat(requiring.routesGloballyTo(plain)).isTrue();
    assertThat(plain.routesGloballyTo(end(IPV6, IBV_GID_TYPE_IB, false, 5))).isTrue();
    assertThat(roce.routesGloballyTo(roce)).isTrue();
  }

  @Test
  void takesTheSmallerMtu() {
    Endpoint large = end(IPV4, IBV_GID_TYPE_ROCE_V2, false, 5);
    Endpoint small = end(IPV4, IBV_GID_TYPE_ROCE_V2, false, 3);
    assertThat(List.of(large.mtuTo(small), small.mtuTo(large))).containsOnly(3);
  }

  @Test
  void survivesTheTripAsAnOffer() {
    Endpoint end = end(LINK_LOCAL, IBV_GID_TYPE_IB, true, 4);
    assertThat(Endpoint.from(end.toOffer())).isEqualTo(end);
    assertThatThrownBy(() -> Endpoint.from(new LinkOffer(List.of(1L), List.of())))
        .hasMessageContaining("the peer's has 1");
  }

  @Test
  void refusesAnEndOnAnotherKindOfNetwork() {
    Endpoint roce = end(IPV4, IBV_GID_TYPE_ROCE_V2, false, 5);
    assertThatThrownBy(() -> roce.checkFits(end(LINK_LOCAL, IBV_GID_TYPE_IB, false, 5)))
        .hasMessageContaining("RoCE v2 over IPv4 here, InfiniBand at the peer");
    assertThatThrownBy(() -> roce.checkFits(end(IPV6, IBV_GID_TYPE_ROCE_V2, false, 5)))
        .hasMessageContaining("over IPv6 at the peer");
  }

  private static Endpoint end(Gid gid, int type, boolean needsGlobalRoute, int mtu) {
    Endpoint.Target ring = new Endpoint.Target(0x7f00_0000_1000L, 0x8000_0001, 4096, 1);
    Endpoint.Target slots = new Endpoint.Target(0x7f00_0000_9000L, 77, 8192, 32);
    return new Endpoint(
        3, 0xabcdef, 99, gid, type, 12, needsGlobalRoute, mtu, 1 << 23, 16, ring, slots);
  }
}
