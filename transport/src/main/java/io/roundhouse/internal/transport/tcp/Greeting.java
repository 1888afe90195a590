package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * The start of a connection: the handshake, and then the caller's word on what it is for.
 *
 * <pre>
 * | epoch (8) | stream (4) |
 * </pre>
 */
final class Greeting {
  private static final int PURPOSE_BYTES = Long.BYTES + Integer.BYTES;

  private final TcpSocket socket;
  private final Sockets sockets;
  private final Handshake handshake;
  private final boolean calling;
  private final ByteBuffer purpose = ByteBuffer.allocate(PURPOSE_BYTES);
  private final Queue<ByteBuffer> outgoing = new ArrayDeque<>();
  private ByteBuffer incoming;

  private Greeting(TcpSocket socket, Sockets sockets, Handshake handshake, boolean calling) {
    this.socket = socket;
    this.sockets = sockets;
    this.handshake = handshake;
    this.calling = calling;
    outgoing.add(ByteBuffer.wrap(handshake.opening()));
    incoming = ByteBuffer.allocate(handshake.expectedBytes());
  }

  static Greeting ofCaller(
      TcpSocket socket, Sockets sockets, Handshake handshake, long epoch, int stream) {
    Greeting greeting = new Greeting(socket, sockets, handshake, true);
    greeting.purpose.putLong(epoch).putInt(stream).flip();
    return greeting;
  }

  static Greeting ofCallee(TcpSocket socket, Sockets sockets, Handshake handshake) {
    return new Greeting(socket, sockets, handshake, false);
  }

  /**
   * Goes as far as it can, never reading past its end, and returns whether it is over.
   *
   * @throws TransportException if the connection broke or the other end is not one of us
   */
  boolean advance() {
    flush();
    while (!handshake.isProven() && fill(incoming)) {
      outgoing.add(ByteBuffer.wrap(handshake.receive(incoming.array())));
      incoming = ByteBuffer.allocate(handshake.expectedBytes());
      if (calling && handshake.isProven()) {
        outgoing.add(purpose);
      }
      flush();
    }
    if (!handshake.isProven() || !outgoing.isEmpty()) {
      return false;
    }
    handshake.requireSameVersion();
    return calling || fill(purpose);
  }

  /** Whether something listens at the other end, but has not proved to be the rank wanted. */
  boolean isInDoubt() {
    return handshake.isChallenged() && !handshake.isProven();
  }

  TcpSocket socket() {
    return socket;
  }

  Handshake handshake() {
    return handshake;
  }

  int peer() {
    return handshake.peer();
  }

  long epoch() {
    return purpose.getLong(0);
  }

  int stream() {
    return purpose.getInt(Long.BYTES);
  }

  private void flush() {
    for (ByteBuffer next = outgoing.peek(); next != null; next = outgoing.peek()) {
      if (!next.hasRemaining()) {
        outgoing.remove();
      } else if (!socket.send(next, List.of())) {
        break;
      }
    }
    sockets.awaitRoom(socket, !outgoing.isEmpty());
  }

  private boolean fill(ByteBuffer space) {
    boolean more = true;
    while (more && space.hasRemaining()) {
      more = socket.receive(space, List.of());
    }
    return !space.hasRemaining();
  }
}
