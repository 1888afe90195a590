package io.roundhouse.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportFixture;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterTry;

class TcpFramingPropertiesTest extends TransportFixture {
  private static final int FRAMES = 0;
  private static final int CHUNKS = 1;

  private TestPort port;

  @Override
  protected Transport transport() {
    return new TcpTransport();
  }

  @Override
  protected PortReport portOf(int rank) {
    return HostInterface.named("lo").report();
  }

  @AfterTry
  void closeThePort() {
    closePorts();
  }

  @Property(seed = "1", tries = 25)
  void framesSurviveAnySplitting(
      @ForAll @Size(max = 4) List<@IntRange(min = 1, max = 200) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 50) int piece) {
    ByteBuffer stream = stream();
    for (int length : lengths) {
      stream.putInt(length).putInt(0).put(payload(length, length)).put(new byte[-length & 7]);
    }
    carry(FRAMES, stream, piece);
    assertThat(port.frames)
        .map(TestPort.Frame::bytes)
        .containsExactlyElementsOf(
            lengths.stream().map(length -> payload(length, length)).toList());
  }

  @Property(seed = "2", tries = 25)
  void chunksSurviveAnySplitting(
      @ForAll @Size(max = 4) List<@IntRange(min = 1, max = 200) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 50) int piece) {
    ByteBuffer stream = stream();
    for (int slot = 0; slot < lengths.size(); slot++) {
      stream.putInt(slot).putInt(lengths.get(slot)).put(payload(slot, lengths.get(slot)));
    }
    Link link = carry(CHUNKS, stream, piece);
    for (int slot = 0; slot < lengths.size(); slot++) {
      expectChunk(port, link, slot, payload(slot, lengths.get(slot)));
    }
    assertThat(port.chunks).isEmpty();
  }

  @Property(seed = "3", tries = 60)
  void anyStreamEndsInOneNamedFailure(
      @ForAll @IntRange(max = 1) int kind, @ForAll("words") List<Integer> words) {
    ByteBuffer stream = stream();
    words.forEach(stream::putInt);
    carry(kind, stream, stream.capacity());
    assertThat(port.failures)
        .singleElement()
        .asString()
        .containsPattern("broke the protocol|the connection was closed");
    assertThat(port.frames.stream().mapToInt(TestPort.Frame::length).sum())
        .isLessThanOrEqualTo(stream.position());
  }

  @Property(seed = "4", tries = 50)
  void anOfferSurvivesAndFitsTheSmallestFrame(
      @ForAll long epoch,
      @ForAll int size,
      @ForAll @IntRange(max = 65_535) int number,
      @ForAll boolean ipv6) {
    InetAddress address = InetAddress.ofLiteral(ipv6 ? "2001:db8:ffff::ff01" : "192.0.2.255");
    TcpOffer offer =
        new TcpOffer(epoch, size, size + 1, size + 2, new InetSocketAddress(address, number));
    assertThat(TcpOffer.from(offer.toOffer())).isEqualTo(offer);
    // A ring of 1 KiB takes frames of 192 bytes, of which 33 go before the offer.
    assertThat(offer.toOffer().words()).hasSizeLessThanOrEqualTo((192 - 33) / Long.BYTES);
  }

  @Provide
  Arbitrary<List<Integer>> words() {
    Arbitrary<Integer> small = Arbitraries.integers().between(-1, 9);
    return Arbitraries.oneOf(small, small, Arbitraries.integers()).list().ofMaxSize(20);
  }

  private static ByteBuffer stream() {
    return ByteBuffer.allocate(1024).order(ByteOrder.nativeOrder());
  }

  /** Plays a proven rank 0 that writes the stream in pieces and hangs up. */
  private Link carry(int kind, ByteBuffer stream, int piece) {
    port = open(1);
    Link link = port.port.createLink(0, 0);
    link.connect(link.offer());
    Sockets sockets = new Sockets();
    try (TcpSocket socket = TcpSocket.dial(TcpOffer.from(link.offer()).endpoint(), null)) {
      sockets.watch(socket, _ -> 0);
      Handshake handshake = Handshake.ofCaller(TestPort.SECRET, 0, 1);
      await("the greeting", Greeting.ofCaller(socket, sockets, handshake, 0, kind)::advance);
      for (int at = 0; at < stream.position(); at += piece) {
        ByteBuffer part = stream.slice(at, Math.min(piece, stream.position() - at));
        await("room", () -> socket.send(part, List.of()) && !part.hasRemaining());
        port.poll();
      }
    } finally {
      sockets.close();
    }
    await("the end", () -> !port.failures.isEmpty());
    return link;
  }
}
