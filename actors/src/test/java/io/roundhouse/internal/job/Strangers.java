package io.roundhouse.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Connections that have no business at a job's ports, and stay until they are closed. */
final class Strangers implements AutoCloseable {
  private final List<StreamSocket> sockets = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);

  int count() {
    return sockets.size();
  }

  /** Leaves garbage, half handshakes and huge lengths, and then silent connections. */
  void litter(Supplier<StreamSocket> port, int silent) {
    for (int length : new int[] {1, 15, 16, 17, 55, 56, 57, 4000}) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      write(keep(port.get()), bytes);
    }
    write(keep(port.get()), ByteBuffer.allocate(64).putInt(Integer.MAX_VALUE).array());
    write(keep(port.get()), ByteBuffer.allocate(8).putLong(-1).array());
    for (int count = 0; count < silent; count++) {
      // A Unix socket whose backlog is full gives no connection.
      Optional.ofNullable(port.get()).ifPresent(this::keep);
    }
  }

  /** Plays another job's rank, and expects to be hung up on. */
  void expectRefusal(Supplier<StreamSocket> port, Handshake handshake) throws InterruptedException {
    StreamSocket connected;
    while ((connected = port.get()) == null) {
      Thread.sleep(10);
    }
    StreamSocket socket = keep(connected);
    assertThatThrownBy(
            () -> {
              write(socket, handshake.opening());
              while (true) {
                write(socket, handshake.receive(read(socket, handshake.expectedBytes())));
              }
            })
        .isInstanceOf(TransportException.class)
        .hasMessageMatching("the connection was closed|Broken pipe|Connection reset.*");
  }

  private StreamSocket keep(StreamSocket socket) {
    if (socket instanceof TcpSocket tcp) {
      // Else thousands of ports would be held for a minute after the test.
      tcp.resetOnClose();
    }
    sockets.add(socket);
    return socket;
  }

  private static void write(StreamSocket socket, byte[] bytes) {
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    while (rest.hasRemaining()) {
      if (!socket.send(rest, List.of())) {
        await(socket, true);
      }
    }
  }

  private static byte[] read(StreamSocket socket, int length) {
    byte[] bytes = new byte[length];
    ByteBuffer space = ByteBuffer.wrap(bytes);
    while (space.hasRemaining()) {
      if (!socket.receive(space, List.of())) {
        await(socket, false);
      }
    }
    return bytes;
  }

  private static void await(StreamSocket socket, boolean room) {
    try (Epoll epoll = new Epoll()) {
      epoll.add(socket.descriptor());
      epoll.watchWritable(socket.descriptor(), room);
      assertThat(epoll.await(60_000, _ -> {})).as("an answer or a hang-up").isOne();
    }
  }

  @Override
  public void close() {
    sockets.forEach(StreamSocket::close);
  }
}
