package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.DeviceEvent;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportFixture;
import io.roundhouse.internal.transport.os.Epoll;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Relies on the devices of tests/lab/rxe-vm, and takes one of them down. */
@Tag("lab")
@Tag("guest")
class SoftRoceTest extends TransportFixture {
  @Override
  protected Transport transport() {
    return new VerbsTransport();
  }

  @Override
  protected PortReport portOf(int rank) {
    return transport().survey().ports().stream()
        .filter(port -> port.name().equals("rxe1:1"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void findsBothDevicesAndChoosesTheIpv4Gid() {
    assertThat(transport().survey().ports())
        .extracting(PortReport::name)
        .containsExactlyInAnyOrder("rxe0:1", "rxe1:1");
    assertThat(portOf(0).addresses()).contains(InetAddress.ofLiteral("198.51.100.1"));
    assertThat(portOf(0).details()).contains("MTU: 4096", "GID 1: 198.51.100.1 (RoCE v2, chosen)");
    assertThat(open(0).port.address().network()).isEqualTo("198.51.100.0/24");
  }

  @Test
  void reportsAPortGoingDownAndLinksAgainOnceItIsUp() throws Exception {
    TestPort a = open(0);
    TestPort b = open(1);
    Pair old = connect(a, b, 0);
    try (Device watched = transport().open(List.of(portOf(2)), options(2))) {
      Port port = watched.ports().getFirst();
      Commands.run("ip", "link", "set", "rail1", "down");
      try {
        awaitEvent(watched, e -> e instanceof DeviceEvent.PortDown down && down.port() == port);
        assertThat(portOf(0).problem().orElseThrow().cause()).isEqualTo("port rxe1:1 is down");
        assertThatThrownBy(() -> port.createLink(0, 0)).hasMessageContaining("is down");
        send(old.near(), payload(0, 8));
        await("a failure", () -> !a.failures.isEmpty());
      } finally {
        Commands.run("ip", "link", "set", "rail1", "up");
      }
      awaitEvent(watched, new DeviceEvent.PortUp(port)::equals);
      await("the address", () -> portOf(0).details().toString().contains("100.1 (RoCE v2, chosen"));
      assertThat(port.createLink(0, 0).peer()).isZero();
    }
    old.near().close();
    old.far().close();
    send(connect(a, b, 1).near(), payload(1, 8));
    assertThat(nextFrame(b).bytes()).isEqualTo(payload(1, 8));
  }

  @Test
  void aPortWithTwoAddressesUsesTheOneThatIncludeNames() throws Exception {
    PortOptions usual = options(0);
    Settings settings =
        SettingsReader.read(
            ConfigFactory.parseString("roundhouse.rails.\"include\" = 203.0.113.0/24"));
    PortOptions named =
        new PortOptions(
            0,
            usual.ranks(),
            usual.ringBytes(),
            usual.slotBytes(),
            usual.slots(),
            1,
            usual.secret(),
            usual.listen(),
            settings);
    Commands.run("ip", "address", "add", "203.0.113.1/24", "dev", "rail1");
    try {
      await(
          "the address",
          () -> portOf(0).addresses().contains(InetAddress.ofLiteral("203.0.113.1")));
      try (Device device = transport().open(List.of(portOf(0)), named)) {
        Port port = device.ports().getFirst();
        assertThat(port.address().network()).isEqualTo("203.0.113.0/24");
        assertThat(Endpoint.from(port.createLink(1, 0).offer()).gid()).hasToString("203.0.113.1");
      }
    } finally {
      Commands.run("ip", "address", "delete", "203.0.113.1/24", "dev", "rail1");
    }
  }

  private static void awaitEvent(Device device, Predicate<DeviceEvent> wanted) {
    List<DeviceEvent> events = new ArrayList<>();
    try (Epoll epoll = new Epoll()) {
      epoll.add(device.eventDescriptor());
      while (events.stream().noneMatch(wanted)) {
        assertThat(epoll.await(DEADLINE_MILLIS, _ -> {})).as("events after %s", events).isOne();
        device.drainEvents(events::add);
      }
    }
  }
}
