package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.OpenDescriptors;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.control.SocketControlPlane.Limits;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two ranks on loopback that are told that they are on different hosts. */
@Timeout(60)
class ControlAcrossHostsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final ListenAddress ANY = TestPort.anyPort(LOOPBACK);

  private final Set<String> descriptorsBefore = OpenDescriptors.now();
  private final JobSecret secret = JobSecret.generate();
  private final List<SocketControlPlane> planes = new ArrayList<>();
  private final TcpSocket silent = TcpSocket.listen(ANY, 8);

  /** The silent listener's port, on a loopback address that it is not bound to. */
  private final InetSocketAddress refusing =
      new InetSocketAddress(InetAddress.ofLiteral("127.0.0.2"), silent.localPort());

  private final InetSocketAddress blackHole = new InetSocketAddress(LOOPBACK, silent.localPort());

  @AfterEach
  void leaksNothing() {
    planes.forEach(SocketControlPlane::close);
    silent.close();
    assertThat(OpenDescriptors.since(descriptorsBefore)).isEmpty();
  }

  @RepeatedTest(10)
  void keepsOrderWhenBothDialAndReportsALossLast() throws InterruptedException {
    open(LONG);
    ControlInbox inbox = start(0, endpoint(1));
    start(1, endpoint(1));
    for (int index = 0; index < 100; index++) {
      planes.get(0).send(1, new byte[1], List.of());
      planes.get(1).send(0, new byte[index * 200], List.of());
    }
    planes.get(1).close();
    for (int index = 0; index < 100; index++) {
      assertThat(inbox.nextMessage().bytes).hasSize(index * 200);
    }
    assertThat(inbox.nextLoss()).startsWith("rank 1: the connection was closed");
  }

  @Test
  void getsPastARefusalABlackHoleAndItsOwnAddress() throws InterruptedException {
    open(LONG);
    ControlInbox first = start(0, refusing, blackHole, endpoint(0), endpoint(1));
    ControlInbox second = start(1, endpoint(1));
    planes.get(0).send(1, new byte[3], List.of());
    assertThat(second.nextMessage().bytes).hasSize(3);
    planes.get(1).send(0, new byte[4], List.of());
    assertThat(first.nextMessage().bytes).hasSize(4);
  }

  @Test
  void finishesADialThatThePeersOwnHasOvertaken() throws InterruptedException {
    open(LONG);
    ControlInbox first = start(0, blackHole, endpoint(1));
    ControlInbox second = start(1, endpoint(1));
    planes.get(0).send(1, new byte[3], List.of());
    try (Epoll epoll = new Epoll()) {
      epoll.add(silent.descriptor());
      assertThat(epoll.await(30_000, _ -> {})).isOne();
    }
    planes.get(1).send(0, new byte[4], List.of());
    assertThat(first.nextMessage().bytes).hasSize(4);
    planes.get(0).close();
    try (TcpSocket loser = silent.accept()) {
      ControlPlaneTest.expectHangUp(loser);
    }
    assertThat(second.nextMessage().bytes).hasSize(3);
    assertThat(second.nextLoss()).startsWith("rank 0");
  }

  @Test
  void aProvenConnectionThatIsNotChosenMeansNothing() throws InterruptedException {
    open(LONG);
    ControlInbox first = start(0, endpoint(1));
    start(1, endpoint(1));
    try (Epoll epoll = new Epoll()) {
      ControlConnection loser =
          new ControlConnection(
              TcpSocket.dial(endpoint(1), null),
              Handshake.ofCaller(secret.forCallsTo(planes.get(1).address().socketName()), 0, 1),
              epoll);
      while (!loser.shakeHands()) {
        assertThat(epoll.await(30_000, _ -> {})).isOne();
      }
      loser.close();
    }
    planes.get(1).send(0, new byte[4], List.of());
    assertThat(first.nextMessage().bytes).hasSize(4);
  }

  @Test
  void namesEachAddressWhenAllFail() throws InterruptedException {
    open(LONG);
    ControlInbox inbox = start(0, refusing, endpoint(0));
    planes.get(0).send(1, new byte[1], List.of());
    assertThat(inbox.nextLoss())
        .contains("127.0.0.2:" + refusing.getPort() + ": Connection refused")
        .contains("127.0.0.1:" + endpoint(0).getPort() + ": the handshake failed");
  }

  @Test
  void givesUpOnABlackHoleInTime() throws InterruptedException {
    open(Duration.ofMillis(50));
    ControlInbox inbox = start(0, blackHole);
    planes.get(0).send(1, new byte[1], List.of());
    assertThat(inbox.nextLoss()).contains("127.0.0.1:" + blackHole.getPort() + ": no answer");
  }

  @Test
  void refusesDescriptorsAndAPeerWithoutAddresses() throws InterruptedException {
    open(LONG);
    ControlInbox inbox = start(0);
    try (EventFd bell = new EventFd()) {
      assertThatThrownBy(() -> planes.get(0).send(1, new byte[1], List.of(bell.descriptor())))
          .hasMessage("descriptors cannot go to rank 1 on another host");
    }
    planes.get(0).send(1, new byte[1], List.of());
    assertThat(inbox.nextLoss()).contains("listens on no TCP address");
  }

  @Test
  void aListenerThatThrowsBreaksTheRank() {
    open(LONG);
    CompletableFuture<Throwable> broken = new CompletableFuture<>();
    IllegalStateException fault = new IllegalStateException("a fault");
    start(0, endpoint(1));
    planes
        .get(1)
        .start(
            planes.stream().map(SocketControlPlane::address).toList(),
            new ControlPlane.Listener() {
              @Override
              public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
                throw fault;
              }

              @Override
              public void onLost(int peer, String cause) {}

              @Override
              public void onBroken(Throwable cause) {
                broken.complete(cause);
              }
            });
    planes.get(0).send(1, new byte[1], List.of());
    assertThat(broken).succeedsWithin(Duration.ofSeconds(30)).isSameAs(fault);
  }

  @Test
  void anAddressSurvivesTheWire() throws IOException {
    InetSocketAddress ipv6 = new InetSocketAddress(InetAddress.ofLiteral("2001:db8::1"), 65535);
    ControlAddress address =
        new ControlAddress(ControlAddress.thisHost(), "name", List.of(blackHole, ipv6));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    address.writeTo(new DataOutputStream(bytes));
    assertThat(
            ControlAddress.readFrom(
                new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()))))
        .isEqualTo(address);
  }

  private void open(Duration patience) {
    for (int rank = 0; rank < 2; rank++) {
      planes.add(
          new SocketControlPlane(rank, secret, List.of(ANY), new Limits(128, patience, LONG)));
    }
  }

  private InetSocketAddress endpoint(int rank) {
    return planes.get(rank).address().endpoints().getFirst();
  }

  private ControlInbox start(int rank, InetSocketAddress... ofRankOne) {
    ControlInbox inbox = new ControlInbox();
    List<ControlAddress> ranks =
        List.of(
            new ControlAddress("here", planes.get(0).address().socketName(), List.of(endpoint(0))),
            new ControlAddress("there", planes.get(1).address().socketName(), List.of(ofRankOne)));
    planes.get(rank).start(ranks, inbox);
    return inbox;
  }
}
