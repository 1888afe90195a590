package io.roundhouse.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.os.Subnet;
import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostInterfaceTest {
  @Test
  void listsLoopbackAsUsable() {
    assertThat(new TcpTransport().survey().ports())
        .filteredOn(PortReport::loopback)
        .singleElement()
        .satisfies(
            port -> {
              assertThat(port.name()).isEqualTo(port.device()).isEqualTo("lo");
              assertThat(port.problem()).isEmpty();
              assertThat(port.addresses()).startsWith(InetAddress.ofLiteral("127.0.0.1"));
            });
  }

  @Test
  void prefersIpv4AndNeverUsesLinkLocal() {
    List<Subnet> subnets =
        List.of(subnet("fe80::1", 64), subnet("2001:db8::1", 64), subnet("192.0.2.1", 24));
    assertThat(new HostInterface("test0", true, false, subnets).report().addresses())
        .containsExactly(subnets.get(2).address(), subnets.get(1).address());
  }

  @Test
  void saysWhyAnInterfaceIsUnusable() {
    assertThat(problem(new HostInterface("test0", false, false, List.of(subnet("192.0.2.1", 24)))))
        .isEqualTo("interface test0 is down");
    assertThat(problem(new HostInterface("test0", true, false, List.of(subnet("fe80::1", 64)))))
        .isEqualTo("interface test0 has no IP address");
  }

  @Test
  void knowsWhatASubnetHolds() {
    Subnet subnet = subnet("192.0.2.200", 25);
    assertThat(subnet.block()).isEqualTo("192.0.2.128/25");
    assertThat(subnet.contains(InetAddress.ofLiteral("192.0.2.129"))).isTrue();
    assertThat(subnet.contains(InetAddress.ofLiteral("192.0.2.127"))).isFalse();
    assertThat(subnet.contains(InetAddress.ofLiteral("c000:280::"))).isFalse();
    assertThat(subnet("2001:db8::1", 64).block()).isEqualTo("2001:db8:0:0:0:0:0:0/64");
  }

  private static String problem(HostInterface found) {
    return found.report().problem().orElseThrow().cause();
  }

  private static Subnet subnet(String address, int prefixLength) {
    return new Subnet(InetAddress.ofLiteral(address), prefixLength);
  }
}
