package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.OpenDescriptors;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.control.SocketControlPlane.Limits;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ControlPlaneTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Limits PATIENT = new Limits(128, LONG, LONG);
  private static final Limits HASTY_CLOSE = new Limits(128, LONG, Duration.ofMillis(50));

  private final Set<String> descriptorsBefore = OpenDescriptors.now();
  private final JobSecret secret = JobSecret.generate();
  private final List<SocketControlPlane> planes = new ArrayList<>();

  @AfterEach
  void leaksNothing() {
    planes.reversed().forEach(SocketControlPlane::close);
    assertThat(OpenDescriptors.since(descriptorsBefore)).isEmpty();
    assertThat(controlThreads()).isEmpty();
  }

  @RepeatedTest(20)
  void keepsOrderWhenAllRanksDialAtOnceAndReportsALossLast() throws InterruptedException {
    open(3, PATIENT);
    List<ControlInbox> inboxes = List.of(start(0), start(1), start(2));
    for (int index = 0; index < 50; index++) {
      for (SocketControlPlane from : planes) {
        for (int to = 0; to < 3; to++) {
          from.send(to, bytes(index), List.of());
        }
      }
    }
    for (ControlInbox inbox : inboxes) {
      int[] next = new int[3];
      for (int count = 0; count < 150; count++) {
        ControlInbox.Message message = inbox.nextMessage();
        assertThat(message.bytes).isEqualTo(bytes(next[message.peer]++));
      }
    }
    for (int index = 0; index < 200; index++) {
      planes.get(1).send(0, bytes(index), List.of());
    }
    planes.get(1).close();
    for (int index = 0; index < 200; index++) {
      planes.get(0).send(1, bytes(1), List.of());
      assertThat(inboxes.get(0).nextMessage().bytes).isEqualTo(bytes(index));
    }
    assertThat(inboxes.get(0).nextLoss()).startsWith("rank 1: the connection was closed");
    planes.get(0).send(0, bytes(5), List.of());
    assertThat(inboxes.get(0).nextMessage().bytes).isEqualTo(bytes(5));
  }

  @Test
  void passesDescriptorsWithTheirOwnMessage() throws InterruptedException {
    open(2, PATIENT);
    start(0);
    try (EventFd bell = new EventFd();
        Epoll epoll = new Epoll()) {
      epoll.add(bell.descriptor());
      planes.get(0).send(1, bytes(300_000), List.of());
      try (EventFd copy = EventFd.duplicateOf(bell.descriptor())) {
        planes.get(0).send(1, bytes(300_000), List.of(copy.descriptor(), copy.descriptor()));
      }
      planes.get(0).send(1, bytes(0), List.of());
      ControlInbox inbox = start(1);
      assertThat(inbox.nextMessage().descriptors).isEmpty();
      List<Integer> passed = inbox.nextMessage().descriptors;
      assertThat(inbox.nextMessage().descriptors).isEmpty();
      assertThat(passed).hasSize(2);
      try (EventFd copy = EventFd.duplicateOf(passed.getLast())) {
        copy.signal();
      }
      passed.forEach(Descriptors::close);
      assertThat(epoll.await(0, _ -> {})).isOne();
    }
  }

  @Test
  void answersOnTheConnectionThatThePeerMade() throws InterruptedException {
    open(2, PATIENT);
    ControlInbox first = start(0);
    ControlInbox second = start(1);
    Set<String> before = OpenDescriptors.now();
    planes.get(0).send(1, bytes(1), List.of());
    second.nextMessage();
    planes.get(1).send(0, bytes(2), List.of());
    assertThat(first.nextMessage().bytes).isEqualTo(bytes(2));
    assertThat(OpenDescriptors.since(before)).hasSize(2);
  }

  @Test
  void closeFlushesMoreThanASocketHolds() throws InterruptedException {
    open(2, PATIENT);
    start(0);
    ControlInbox inbox = start(1);
    byte[] largest = bytes(SocketControlPlane.MAX_MESSAGE_BYTES);
    for (int count = 0; count < 4; count++) {
      planes.get(0).send(1, largest, List.of());
    }
    planes.get(0).close();
    for (int count = 0; count < 4; count++) {
      assertThat(inbox.nextMessage().bytes).isEqualTo(largest);
    }
    assertThat(inbox.nextLoss()).startsWith("rank 0");
  }

  @Test
  void closeGivesUpOnAPeerThatNeverStarts() {
    open(2, HASTY_CLOSE);
    ControlInbox inbox = start(0);
    try (EventFd bell = new EventFd()) {
      planes.get(0).send(1, bytes(1), List.of(bell.descriptor()));
      planes.get(0).close();
      planes.get(0).send(1, bytes(1), List.of(bell.descriptor()));
    }
    assertThat(inbox.isEmpty()).isTrue();
  }

  @Test
  void retriesWhileTheBacklogIsFull() throws InterruptedException {
    open(2, new Limits(0, LONG, LONG));
    String name = planes.get(1).address().socketName();
    try (UnixSocket filler = UnixSocket.connect(name)) {
      assertThat(filler).isNotNull();
      assertThat(UnixSocket.connect(name)).isNull();
      ControlInbox own = start(0);
      planes.get(0).send(1, bytes(7), List.of());
      // Sends are handled in order, so once this has come the first dial has been tried.
      planes.get(0).send(0, bytes(1), List.of());
      own.nextMessage();
      assertThat(start(1).nextMessage().bytes).isEqualTo(bytes(7));
    }
  }

  @Test
  void reportsARefusalOnce() throws InterruptedException {
    open(2, PATIENT);
    ControlInbox inbox = start(0);
    planes.get(1).close();
    planes.get(0).send(1, bytes(1), List.of());
    planes.get(0).send(1, bytes(1), List.of());
    planes.get(0).send(0, bytes(1), List.of());
    assertThat(inbox.nextLoss()).startsWith("rank 1: connect failed");
    assertThat(inbox.nextMessage().peer).isZero();
  }

  @Test
  void aWrongSecretReachesNoListener() throws InterruptedException {
    open(1, PATIENT);
    planes.add(SocketControlPlane.open(1, JobSecret.generate(), List.of(), Duration.ZERO));
    ControlInbox honest = start(0);
    ControlInbox impostor = start(1);
    planes.get(1).send(0, bytes(1), List.of());
    assertThat(impostor.nextLoss()).contains("secrets differ");
    assertThat(honest.isEmpty()).isTrue();
  }

  @Test
  void dropsGarbageAndTheOldestOfTooManySilentConnections() throws InterruptedException {
    open(2, PATIENT);
    ControlInbox inbox = start(0);
    start(1);
    List<UnixSocket> silent = new ArrayList<>();
    try (UnixSocket garbage = connectTo(0);
        UnixSocket pushy = connectTo(0);
        EventFd bell = new EventFd()) {
      garbage.send(ByteBuffer.wrap(bytes(500)), List.of());
      pushy.send(ByteBuffer.wrap(bytes(1)), List.of(bell.descriptor()));
      expectHangUp(garbage);
      expectHangUp(pushy);
      for (int count = 0; count < Handshake.SPARE_CONNECTIONS + 3; count++) {
        silent.add(connectTo(0));
      }
      expectHangUp(silent.getFirst());
      planes.get(1).send(0, bytes(3), List.of());
      assertThat(inbox.nextMessage().bytes).isEqualTo(bytes(3));
    } finally {
      silent.forEach(UnixSocket::close);
    }
  }

  @Test
  void dropsASilentConnectionInTime() {
    open(1, new Limits(128, Duration.ofMillis(20), LONG));
    ControlInbox inbox = start(0);
    try (UnixSocket silent = connectTo(0)) {
      expectHangUp(silent);
    }
    assertThat(inbox.isEmpty()).isTrue();
  }

  @Test
  void namesAnotherWireVersionAndAnOversizedMessage() throws InterruptedException {
    open(3, PATIENT);
    ControlInbox inbox = start(0);
    JobSecret key = secret.forCallsTo(planes.get(0).address().socketName());
    sendRaw(new Handshake(key, 99, 1, true, 0), new byte[0]);
    assertThat(inbox.nextLoss()).contains("rank 1 speaks wire version 99");
    sendRaw(
        Handshake.ofCaller(key, 2, 0), ByteBuffer.allocate(12).putInt(Integer.MAX_VALUE).array());
    assertThat(inbox.nextLoss()).startsWith("rank 2: a malformed control message");
    byte[] oversized = new byte[SocketControlPlane.MAX_MESSAGE_BYTES + 1];
    assertThatThrownBy(() -> planes.get(0).send(1, oversized, List.of()))
        .hasMessageContaining("up to 1048576 bytes");
  }

  @Test
  void sleepsWhenIdle() throws InterruptedException {
    open(1, PATIENT);
    ControlInbox inbox = start(0);
    planes.get(0).send(0, bytes(500_000), List.of());
    inbox.nextMessage();
    long thread = controlThreads().getFirst().threadId();
    long before;
    do {
      before = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread);
      Thread.sleep(200);
    } while (ManagementFactory.getThreadMXBean().getThreadCpuTime(thread) != before);
    assertThat(controlThreads()).singleElement().matches(Thread::isDaemon);
  }

  private void open(int size, Limits limits) {
    for (int rank = 0; rank < size; rank++) {
      planes.add(new SocketControlPlane(rank, secret, List.of(), limits));
    }
  }

  private ControlInbox start(int rank) {
    ControlInbox inbox = new ControlInbox();
    planes.get(rank).start(planes.stream().map(SocketControlPlane::address).toList(), inbox);
    return inbox;
  }

  private UnixSocket connectTo(int rank) {
    return UnixSocket.connect(planes.get(rank).address().socketName());
  }

  private void sendRaw(Handshake handshake, byte[] bytes) {
    try (Epoll epoll = new Epoll()) {
      ControlConnection connection = new ControlConnection(connectTo(0), handshake, epoll);
      while (!connection.shakeHands()) {
        assertThat(epoll.await(30_000, _ -> {})).isOne();
      }
      connection.enqueue(ControlMessage.unframed(bytes));
      connection.flush();
      connection.close();
    }
  }

  static void expectHangUp(StreamSocket socket) {
    try (Epoll epoll = new Epoll()) {
      epoll.add(socket.descriptor());
      assertThatThrownBy(
              () -> {
                while (epoll.await(30_000, _ -> {}) > 0) {
                  socket.receive(ByteBuffer.allocate(64), new ArrayList<>());
                }
              })
          .isInstanceOf(TransportException.class)
          .hasMessage("the connection was closed");
    }
  }

  private static List<Thread> controlThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("roundhouse-control"))
        .toList();
  }

  private static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    return bytes;
  }
}
