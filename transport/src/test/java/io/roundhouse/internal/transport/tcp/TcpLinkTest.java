package io.roundhouse.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.LinkOffer;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.OpenDescriptors;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.TransportFixture;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpLinkTest extends TransportFixture {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final int FRAMES = 0;
  private static final int CHUNKS = 1;

  private final List<TcpSocket> raw = new ArrayList<>();

  @Override
  protected Transport transport() {
    return new TcpTransport();
  }

  @Override
  protected PortReport portOf(int rank) {
    return HostInterface.named("lo").report();
  }

  @AfterEach
  void closeRawSockets() {
    raw.forEach(TcpSocket::close);
  }

  @Test
  void holdsAConnectionThatComesBeforeConnect() {
    TestPort b = open(1);
    Link near = open(0).port.createLink(1, 0);
    Link far = b.port.createLink(0, 0);
    near.connect(far.offer());
    send(near, payload(1, 100));
    await("the dial", () -> !((TcpLink) near).isIncomplete());
    settle();
    assertThat(b.frames).isEmpty();
    far.connect(near.offer());
    assertThat(nextFrame(b).bytes()).isEqualTo(payload(1, 100));
    assertThat(b.port.address().hostLocal()).isTrue();
    assertThat(b.port.address().network()).isEqualTo("127.0.0.0/8");
  }

  @Test
  void framesOvertakeChunksThatFillTheSocket() {
    int slotBytes = 8 << 20;
    TestPort a = open(TestPort.options(0, RANKS, RING_BYTES, slotBytes, 3));
    TestPort b = open(TestPort.options(1, RANKS, RING_BYTES, slotBytes, 3));
    Pair pair = connect(a, b, 0);
    await("the dial", () -> !((TcpLink) pair.far()).isIncomplete());
    for (int slot = 0; slot < 3; slot++) {
      sendChunk(pair.near(), slot, payload(slot, slotBytes - slot));
    }
    send(pair.near(), payload(9, 8));
    // Unpolled, the sender cannot write the rest of its chunks.
    while (b.frames.isEmpty()) {
      assertThat(b.wakesWithin(DEADLINE_MILLIS)).isTrue();
      b.poll();
    }
    assertThat(b.chunks).hasSizeLessThan(3);
    for (int slot = 0; slot < 3; slot++) {
      expectChunk(b, pair.far(), slot, payload(slot, slotBytes - slot));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true"})
  void aDivertedChunkGoesFromArrayToArrayUntilAnEndStopsThat(
      boolean senderStops, boolean receiverStops) {
    int slotBytes = 32 << 20;
    TestPort a = open(TestPort.options(0, RANKS, RING_BYTES, slotBytes, 1));
    TestPort b = open(TestPort.options(1, RANKS, RING_BYTES, slotBytes, 1));
    Pair pair = connect(a, b, 0);
    await("the dial", () -> !((TcpLink) pair.far()).isIncomplete());
    double[] sent =
        new Random(1).doubles((slotBytes - Slot.HEAD_BYTES) / Double.BYTES, 1, 2).toArray();
    double[] received = new double[sent.length];
    MemorySegment source = MemorySegment.ofArray(sent.clone());
    Slot granted = b.port.receiveSlots().acquire();
    granted.divert(MemorySegment.ofArray(received));
    Slot staged = pair.near().claimChunk(0);
    staged.memory().asSlice(0, Slot.HEAD_BYTES).fill((byte) 7);
    staged.divert(source);

    pair.near().postChunk(staged, 0, slotBytes);
    await("the start of the chunk", () -> received[0] != 0);
    assertThat(received[sent.length - 1]).isZero();
    if (senderStops) {
      staged.memory().asSlice(Slot.HEAD_BYTES).copyFrom(source);
      staged.divert(null);
      source.fill((byte) 0);
    }
    double[] expected = receiverStops ? received.clone() : sent;
    if (receiverStops) {
      granted.divert(null);
    }
    await("the chunk", () -> !b.chunks.isEmpty());

    assertThat(Arrays.mismatch(received, expected)).isEqualTo(-1);
    assertThat(
            granted
                .memory()
                .asSlice(0, Slot.HEAD_BYTES)
                .mismatch(staged.memory().asSlice(0, Slot.HEAD_BYTES)))
        .isEqualTo(-1);
  }

  @Test
  void refusesAChunkThatIsLongerThanItsArray() {
    TestPort b = open(1);
    b.port.receiveSlots().get(0).divert(MemorySegment.ofArray(new byte[100]));
    write(call(awaitingCalls(b), 0, CHUNKS), header(0, Slot.HEAD_BYTES + 101));
    await("the failure", () -> !b.failures.isEmpty());
    assertThat(b.failures).singleElement().asString().contains("a chunk of 165 bytes");
  }

  @Test
  void wakesOnlyOnceAChunkIsWhole() {
    TestPort b = open(1);
    Link link = awaitingCalls(b);
    TcpSocket socket = call(link, 0, CHUNKS);
    int granted = b.port.receiveSlots().acquire().index();
    write(socket, header(granted, 3000));
    write(socket, new byte[1000]);
    await(
        "the start of the chunk", () -> isDelivered(socket) && b.poll() == 0 && !b.wakesWithin(0));
    b.port.arm();
    write(socket, new byte[1999]);
    assertThat(b.wakesWithin(20)).isFalse();
    write(socket, new byte[1]);
    assertThat(b.wakesWithin(DEADLINE_MILLIS)).isTrue();
    b.port.disarm();
    expectChunk(b, link, granted, new byte[3000]);
  }

  @Test
  void reportsWhatHadArrivedBeforeAReset() {
    TestPort a = open(0);
    TestPort b = open(1);
    Pair pair = connect(a, b, 0);
    await("the dial", () -> !((TcpLink) pair.far()).isIncomplete());
    for (int index = 0; index < 3; index++) {
      send(pair.near(), payload(index, 100));
      sendChunk(pair.near(), index, payload(index, 100));
    }
    pair.near().close();
    await("the failure", () -> !b.failures.isEmpty());
    assertThat(b.frames).hasSize(3);
    assertThat(b.chunks).hasSize(3);
    settle();
    assertThat(b.failures).singleElement().asString().contains("127.0.0.1:", "reset");
    assertThat(b.wakesWithin(0)).isFalse();
  }

  @Test
  void namesTheAddressThatRefuses() {
    TestPort a = open(0);
    TestPort b = open(1);
    LinkOffer offer = b.port.createLink(0, 0).offer();
    b.close();
    a.port.createLink(1, 0).connect(offer);
    await("the failure", () -> !a.failures.isEmpty());
    int port = TcpOffer.from(offer).endpoint().getPort();
    assertThat(a.failures).singleElement().asString().contains("127.0.0.1:" + port, "refused");
  }

  @Test
  void anotherJobGetsNothingIn() {
    TestPort a = open(options(0, JobSecret.generate(), TestPort.anyPort(LOOPBACK)));
    TestPort b = open(1);
    send(connect(a, b, 0).near(), payload(0, 8));
    await("the failure", () -> !a.failures.isEmpty());
    assertThat(a.failures.getFirst()).contains("the handshake failed");
    assertThat(b.frames).isEmpty();
    assertThat(b.failures).isEmpty();
  }

  @Test
  void dropsGarbageAnOldEpochAndTheOldestSilentConnection() {
    TestPort a = open(0);
    TestPort b = open(1);
    Link near = a.port.createLink(1, 5);
    Link far = b.port.createLink(0, 5);
    far.connect(near.offer());
    TcpSocket garbage = dial(far);
    write(garbage, payload(0, 500));
    expectHangUp(garbage);
    expectHangUp(call(far, 4, FRAMES));
    expectHangUp(call(far, 5, TcpLink.STREAMS));
    TcpSocket oldest = dial(far);
    await("its challenge", () -> oldest.receive(ByteBuffer.allocate(64), List.of()));
    for (int count = 0; count < TcpLink.STREAMS * RANKS + Handshake.SPARE_CONNECTIONS; count++) {
      dial(far);
    }
    expectHangUp(oldest);
    near.connect(far.offer());
    run(new FrameStream(a, near, b, 50, index -> payload(index, 200)));
  }

  @ParameterizedTest
  @CsvSource({
    "0, -1, 0, a frame of -1 bytes",
    "0, 4096, 0, a frame of 4096 bytes",
    "0, 0, 8, a credit up to 8",
    "1, 6, 1, for slot 6",
    "1, -1, 1, for slot -1",
    "1, 0, 0, a chunk of 0 bytes",
    "1, 0, 16385, a chunk of 16385 bytes"
  })
  void refusesABadHeader(int stream, int first, int second, String cause) {
    TestPort b = open(1);
    write(call(awaitingCalls(b), 0, stream), header(first, second));
    await("the failure", () -> !b.failures.isEmpty());
    assertThat(b.failures).singleElement().asString().contains("broke the protocol", cause);
  }

  @Test
  void putsTogetherAFrameThatComesByteByByte() {
    TestPort b = open(1);
    TcpSocket socket = call(awaitingCalls(b), 0, FRAMES);
    for (byte part : ByteBuffer.allocate(16).put(header(5, 0)).put(payload(1, 5)).array()) {
      assertThat(b.frames).isEmpty();
      write(socket, new byte[] {part});
      b.poll();
    }
    assertThat(nextFrame(b).bytes()).isEqualTo(payload(1, 5));
  }

  @Test
  void aBurstIsWrittenWhenItsPortIsPolledArmedOrClosed() {
    TestPort a = open(0);
    TestPort b = open(1);
    Pair pair = connect(a, b, 0);
    await("the dial", () -> !((TcpLink) pair.far()).isIncomplete());
    for (Runnable end : List.<Runnable>of(a::poll, a.port::arm, pair.near()::close)) {
      a.port.disarm();
      b.frames.clear();
      for (int index = 0; index < 20; index++) {
        assertThat(TestPort.trySend(pair.near(), payload(index, 9))).isTrue();
      }
      end.run();
      while (b.frames.size() < 20) {
        assertThat(b.wakesWithin(DEADLINE_MILLIS)).isTrue();
        b.poll();
      }
      assertThat(b.frames.getLast().bytes()).isEqualTo(payload(19, 9));
    }
  }

  @Test
  void bothRingsFillAndEmptyWithFramesOfAnyLength() {
    TestPort a = open(0);
    TestPort b = open(1);
    Pair pair = connect(a, b, 0);
    run(
        new FrameStream(a, pair.near(), b, 20_000, i -> payload(i, 1 + i * 37 % MAX_FRAME_BYTES)),
        new FrameStream(b, pair.far(), a, 20_000, i -> payload(i, 1 + i * i % 61)));
  }

  @Test
  void advertisesAnotherAddressAndSaysWhenItsPortsAreUsedUp() {
    InetAddress outside = InetAddress.ofLiteral("127.0.0.2");
    TestPort a = open(options(0, TestPort.SECRET, new ListenAddress(LOOPBACK, outside, 0, 0)));
    InetSocketAddress endpoint = TcpOffer.from(a.port.createLink(1, 0).offer()).endpoint();
    assertThat(endpoint.getAddress()).isEqualTo(outside);
    int taken = endpoint.getPort();
    ListenAddress range = new ListenAddress(LOOPBACK, LOOPBACK, taken, taken);
    assertThatThrownBy(() -> open(options(1, TestPort.SECRET, range)))
        .isInstanceOf(TransportException.class)
        .hasMessageContaining("127.0.0.1: no port is free from " + taken + " to " + taken);
  }

  @Test
  void keepsNothingOfAClosedLink() {
    TestPort a = open(0);
    TestPort b = open(1);
    Set<String> before = OpenDescriptors.now();
    WeakReference<Object> ring = useAndClose(a, b);
    assertThat(OpenDescriptors.since(before)).isEmpty();
    await(
        "the collector",
        () -> {
          System.gc();
          return ring.refersTo(null);
        });
  }

  private WeakReference<Object> useAndClose(TestPort a, TestPort b) {
    Pair pair = connect(a, b, 0);
    send(pair.near(), payload(0, 8));
    nextFrame(b);
    Slot staged = sendChunk(pair.near(), 0, payload(0, 8));
    expectChunk(b, pair.far(), 0, payload(0, 8));
    pair.near().close();
    pair.near().recycle(staged);
    pair.far().close();
    return new WeakReference<>(pair.far().inbox().scope());
  }

  private static PortOptions options(int rank, JobSecret secret, ListenAddress address) {
    return new PortOptions(
        rank, RANKS, RING_BYTES, SLOT_BYTES, SLOTS, 1, secret, _ -> address, TestPort.SETTINGS);
  }

  private static Link awaitingCalls(TestPort port) {
    Link link = port.port.createLink(0, 0);
    link.connect(link.offer());
    return link;
  }

  private TcpSocket dial(Link link) {
    raw.add(TcpSocket.dial(TcpOffer.from(link.offer()).endpoint(), null));
    return raw.getLast();
  }

  /** Plays rank 0 calling rank 1. */
  private TcpSocket call(Link link, long epoch, int stream) {
    TcpSocket socket = dial(link);
    Sockets sockets = new Sockets();
    sockets.watch(socket, _ -> 0);
    Handshake handshake = Handshake.ofCaller(TestPort.SECRET, 0, 1);
    await("the greeting", Greeting.ofCaller(socket, sockets, handshake, epoch, stream)::advance);
    sockets.close();
    return socket;
  }

  private static boolean isDelivered(TcpSocket socket) {
    return !socket.hasUnacknowledged();
  }

  private void write(TcpSocket socket, byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    await("room", () -> socket.send(buffer, List.of()) && !buffer.hasRemaining());
  }

  private void expectHangUp(TcpSocket socket) {
    assertThatThrownBy(
            () -> {
              while (true) {
                await("a hang-up", () -> socket.receive(ByteBuffer.allocate(64), List.of()));
              }
            })
        .hasMessage("the connection was closed");
  }

  private static byte[] header(int first, int second) {
    return ByteBuffer.allocate(8)
        .order(ByteOrder.nativeOrder())
        .putInt(first)
        .putInt(second)
        .array();
  }
}
