package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.OpenDescriptors;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Strangers at the TCP control port of rank 1, which is told that rank 0 is on another host. */
@Timeout(60)
class ControlStrangersTest {
  private static final int TABLE = 2 + Handshake.SPARE_CONNECTIONS;

  private final Set<String> descriptorsBefore = OpenDescriptors.now();
  private final JobSecret secret = JobSecret.generate();
  private final List<SocketControlPlane> planes = new ArrayList<>();
  private final List<TcpSocket> strangers = new ArrayList<>();
  private final SocketControlPlane zero = open(0);
  private final SocketControlPlane one = open(1);
  private final List<ControlAddress> job = List.of(on("here", zero), on("there", one));
  private final ControlInbox inbox = new ControlInbox();

  @AfterEach
  void leaksNothing() {
    strangers.forEach(TcpSocket::close);
    planes.forEach(SocketControlPlane::close);
    assertThat(OpenDescriptors.since(descriptorsBefore)).isEmpty();
  }

  @Test
  void aRankGetsPastGarbageHalfHandshakesAndSilence() throws InterruptedException {
    one.start(job, inbox);
    byte[] huge = new byte[56];
    Arrays.fill(huge, Byte.MAX_VALUE);
    ControlPlaneTest.expectHangUp(stranger(huge));
    for (int count = 0; count < 3 * TABLE; count++) {
      stranger(new byte[count % 3 * 15]);
    }
    expectRankZero();
  }

  @Test
  void silenceDoesNotCrowdOutARankThatIsSlowToAnswer() throws InterruptedException {
    Handshake handshake = Handshake.ofCaller(secret.forCallsTo(one.address().socketName()), 0, 1);
    TcpSocket slow = stranger(handshake.opening());
    one.start(job, inbox);
    for (int count = 0; count < 2 * TABLE; count++) {
      stranger(new byte[0]);
    }
    ControlPlaneTest.expectHangUp(strangers.get(TABLE));
    ByteBuffer challenge = ByteBuffer.allocate(handshake.expectedBytes());
    assertThat(slow.receive(challenge, List.of())).isTrue();
    slow.send(ByteBuffer.wrap(handshake.receive(challenge.array())), List.of());
    slow.send(ByteBuffer.allocate(1), List.of());
    slow.send(ControlMessage.framed(new byte[5], List.of()).numbered(1).bytes(), List.of());
    assertThat(inbox.nextMessage().bytes).hasSize(5);
  }

  @Test
  void anotherJobWithTheSameSecretFileGetsNothingIn() throws InterruptedException {
    one.start(job, inbox);
    SocketControlPlane other = open(0);
    ControlInbox otherInbox = new ControlInbox();
    ControlAddress formerOwner = new ControlAddress("there", "ended", one.address().endpoints());
    other.start(List.of(on("here", other), formerOwner), otherInbox);
    other.send(1, new byte[9], List.of());
    assertThat(otherInbox.nextLoss()).contains("handshake");
    other.close();
    expectRankZero();
  }

  private void expectRankZero() throws InterruptedException {
    zero.start(job, new ControlInbox());
    zero.send(1, new byte[3], List.of());
    assertThat(inbox.nextMessage().bytes).hasSize(3);
    assertThat(inbox.isEmpty()).isTrue();
  }

  private TcpSocket stranger(byte[] bytes) {
    TcpSocket socket = TcpSocket.dial(one.address().endpoints().getFirst(), null);
    strangers.add(socket);
    try (Epoll epoll = new Epoll()) {
      epoll.add(socket.descriptor());
      epoll.watchWritable(socket.descriptor(), true);
      assertThat(epoll.await(30_000, _ -> {})).isOne();
    }
    if (bytes.length > 0) {
      assertThat(socket.send(ByteBuffer.wrap(bytes), List.of())).isTrue();
    }
    return socket;
  }

  private SocketControlPlane open(int rank) {
    ListenAddress loopback = TestPort.anyPort(InetAddress.ofLiteral("127.0.0.1"));
    planes.add(SocketControlPlane.open(rank, secret, List.of(loopback), Duration.ZERO));
    return planes.getLast();
  }

  private static ControlAddress on(String host, SocketControlPlane plane) {
    return new ControlAddress(host, plane.address().socketName(), plane.address().endpoints());
  }
}
