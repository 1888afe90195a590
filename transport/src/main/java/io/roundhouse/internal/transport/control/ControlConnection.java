package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.TcpSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A handshake and then messages, over one non-blocking socket. A method that throws {@link
 * TransportException} has found the connection broken.
 */
final class ControlConnection {
  private final StreamSocket socket;
  private final Handshake handshake;
  private final Epoll epoll;
  private final Queue<ControlMessage> outgoing = new ArrayDeque<>();
  private final List<Integer> descriptors = new ArrayList<>();
  private final ByteBuffer header = ByteBuffer.allocate(ControlMessage.HEADER_BYTES);
  private final ByteBuffer choice = ByteBuffer.allocate(1);
  private ByteBuffer greeting;
  private @Nullable ByteBuffer body;
  private boolean awaitingRoom;

  /** Takes over the socket, and has the epoll set watch it. */
  ControlConnection(StreamSocket socket, Handshake handshake, Epoll epoll) {
    this.socket = socket;
    this.handshake = handshake;
    this.epoll = epoll;
    greeting = ByteBuffer.allocate(handshake.expectedBytes());
    outgoing.add(ControlMessage.unframed(handshake.opening()));
    try {
      epoll.add(socket.descriptor());
    } catch (TransportException e) {
      socket.close();
      throw e;
    }
  }

  int descriptor() {
    return socket.descriptor();
  }

  Handshake handshake() {
    return handshake;
  }

  /** Takes the handshake as far as it can go, and returns whether the peer is proven. */
  boolean shakeHands() {
    flush();
    while (!handshake.isProven() && fill(greeting, 0)) {
      outgoing.add(ControlMessage.unframed(handshake.receive(greeting.array())));
      greeting = ByteBuffer.allocate(handshake.expectedBytes());
      flush();
    }
    return handshake.isProven();
  }

  /**
   * A TCP caller may give a connection up just as the callee finds it proven. So it says with one
   * byte that it keeps it, and the callee does not take the end of any other for the caller's.
   */
  void choose() {
    outgoing.add(ControlMessage.unframed(new byte[1]));
    flush();
  }

  /** Whether the proven caller keeps this connection. */
  boolean isChosen() {
    return !crossesHosts() || fill(choice, 0);
  }

  boolean crossesHosts() {
    return socket instanceof TcpSocket;
  }

  /** Whether some bytes have not reached the peer's kernel. */
  boolean hasUndelivered() {
    return hasUnsent() || (socket instanceof TcpSocket tcp && tcp.hasUnacknowledged());
  }

  /** Returns the next message's body and descriptors, or null until all of it has come. */
  @Nullable ControlMessage receive() {
    if (!fill(header, UnixSocket.MAX_DESCRIPTORS)) {
      return null;
    }
    int length = header.getInt(0);
    int descriptorCount = header.getInt(Integer.BYTES);
    if (length < 0
        || length > SocketControlPlane.MAX_MESSAGE_BYTES
        || descriptorCount != descriptors.size()) {
      throw new TransportException(
          "a malformed control message announced %d bytes and %d descriptors"
              .formatted(length, descriptorCount));
    }
    if (body == null) {
      body = ByteBuffer.allocate(length);
    }
    if (!fill(body, descriptorCount)) {
      return null;
    }
    ControlMessage message =
        new ControlMessage(body, header.getInt(2 * Integer.BYTES), new ArrayList<>(descriptors));
    descriptors.clear();
    header.clear();
    body = null;
    return message;
  }

  void enqueue(ControlMessage message) {
    outgoing.add(message);
  }

  /** Sends what fits. While some is left, the epoll set reports room too. */
  void flush() {
    for (ControlMessage next = outgoing.peek(); next != null; next = outgoing.peek()) {
      if (!next.bytes().hasRemaining()) {
        outgoing.remove();
      } else if (socket.send(next.bytes(), next.descriptors())) {
        next.closeDescriptors();
      } else {
        break;
      }
    }
    if (awaitingRoom != hasUnsent()) {
      awaitingRoom = hasUnsent();
      epoll.watchWritable(socket.descriptor(), awaitingRoom);
    }
  }

  private boolean hasUnsent() {
    return !outgoing.isEmpty();
  }

  void close() {
    epoll.remove(socket.descriptor());
    socket.close();
    outgoing.forEach(ControlMessage::closeDescriptors);
    descriptors.forEach(Descriptors::close);
  }

  /** Never reads past the space, so that descriptors stay with their own message. */
  private boolean fill(ByteBuffer space, int maxDescriptors) {
    while (space.hasRemaining() && socket.receive(space, descriptors)) {
      if (descriptors.size() > maxDescriptors) {
        throw new TransportException("descriptors came that no message announced");
      }
    }
    return !space.hasRemaining();
  }
}
