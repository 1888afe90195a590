package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ControlFramingPropertiesTest {
  @Property(seed = "1", tries = 100)
  void messagesSurviveAnySplitting(
      @ForAll("bodies") List<byte[]> bodies, @ForAll @IntRange(min = 1, max = 30) int piece) {
    ByteBuffer stream = ByteBuffer.allocate(1024);
    bodies.forEach(body -> stream.put(ControlMessage.framed(body, List.of()).bytes()));
    try (Wire wire = new Wire()) {
      assertThat(wire.carry(stream.flip(), piece)).containsExactlyElementsOf(bodies);
    }
  }

  @Property(seed = "2", tries = 200)
  void aHeaderIsJudgedBeforeItsBodyComes(
      @ForAll int length, @ForAll @IntRange(min = -1, max = 1) int descriptors) {
    ByteBuffer header = ByteBuffer.allocate(12).putInt(length).putInt(descriptors).putInt(1).flip();
    try (Wire wire = new Wire()) {
      if (descriptors == 0 && length >= 0 && length <= SocketControlPlane.MAX_MESSAGE_BYTES) {
        assertThat(wire.carry(header, 12)).hasSize(length == 0 ? 1 : 0);
      } else {
        assertThatThrownBy(() -> wire.carry(header, 12))
            .isInstanceOf(TransportException.class)
            .hasMessageContaining("announced " + length + " bytes");
      }
    }
  }

  @Property(seed = "3", tries = 100)
  void noBytesPassForAProof(@ForAll @Size(16) byte[] challenge, @ForAll @Size(40) byte[] answer) {
    Handshake callee = Handshake.ofCallee(JobSecret.generate(), 0);
    assertThat(callee.receive(challenge)).isEmpty();
    assertThatThrownBy(() -> callee.receive(answer)).hasMessageContaining("the job's secret");
  }

  @Provide
  Arbitrary<List<byte[]>> bodies() {
    return Arbitraries.bytes().array(byte[].class).ofMaxSize(40).list().ofMaxSize(4);
  }

  private static final class Wire implements AutoCloseable {
    private final Epoll epoll = new Epoll();
    private final UnixSocket sender;
    private final ControlConnection receiver;

    Wire() {
      String name = "roundhouse-test-" + UUID.randomUUID();
      try (UnixSocket listener = UnixSocket.listen(name, 1)) {
        sender = UnixSocket.connect(name);
        receiver =
            new ControlConnection(
                listener.accept(), Handshake.ofCallee(JobSecret.generate(), 0), epoll);
      }
    }

    List<byte[]> carry(ByteBuffer stream, int piece) {
      List<byte[]> bodies = new ArrayList<>();
      for (int at = 0; at < stream.limit(); at += piece) {
        assertThat(sender.send(stream.slice(at, Math.min(piece, stream.limit() - at)), List.of()))
            .isTrue();
        for (ControlMessage next = receiver.receive(); next != null; next = receiver.receive()) {
          bodies.add(next.bytes().array());
        }
      }
      return bodies;
    }

    @Override
    public void close() {
      sender.close();
      receiver.close();
      epoll.close();
    }
  }
}
