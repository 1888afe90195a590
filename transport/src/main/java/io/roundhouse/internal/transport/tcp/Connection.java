package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.TcpSocket;
import org.jspecify.annotations.Nullable;

/** One stream of a link and the socket that it comes to have. Trouble goes to the link. */
final class Connection implements Sockets.Attendant {
  private final TcpLink link;
  private final SocketStream stream;
  private final Sockets sockets;
  private @Nullable TcpSocket socket;
  private @Nullable Greeting call;
  private boolean flowing;
  private boolean awaitsRoom;
  private boolean readsEnded;
  private int readableFrom = 1;

  Connection(TcpLink link, SocketStream stream, Sockets sockets) {
    this.link = link;
    this.stream = stream;
    this.sockets = sockets;
  }

  boolean hasSocket() {
    return socket != null;
  }

  boolean isFlowing() {
    return flowing;
  }

  void dial(Greeting greeting) {
    socket = greeting.socket();
    call = greeting;
    sockets.watch(greeting.socket(), this);
    greet(greeting);
  }

  /** Takes a proven socket, and leaves it unread until {@link #start}. */
  void hold(TcpSocket accepted) {
    socket = accepted;
    sockets.ignore(accepted);
  }

  /** Lets the stream flow, if its socket has come. */
  void start() {
    TcpSocket open = socket;
    if (open == null) {
      return;
    }
    try {
      open.resetOnClose();
      sockets.watch(open, this);
      flowing = true;
      flush();
    } catch (TransportException e) {
      link.fail(String.valueOf(e.getMessage()));
    }
  }

  /** Writes what waits, unless the socket is known to be full. */
  void flush() {
    TcpSocket open = socket;
    if (flowing && !awaitsRoom && open != null) {
      write(open);
    }
  }

  @Override
  public int onReady(PortListener listener) {
    if (call != null) {
      greet(call);
      return 1;
    }
    if (awaitsRoom && socket != null) {
      write(socket);
    }
    return read(listener);
  }

  int read(PortListener listener) {
    if (!flowing || readsEnded || socket == null) {
      return 0;
    }
    try {
      int done = stream.read(socket, listener);
      if (done > 0) {
        wakeFrom(1);
      }
      return done;
    } catch (TransportException e) {
      readsEnded = true;
      link.fail(String.valueOf(e.getMessage()));
      return 1;
    }
  }

  /** Has the socket count as readable only once so much has come, until it is next read. */
  void wakeFrom(int bytes) {
    int wanted = Math.max(1, bytes);
    if (wanted != readableFrom && socket != null) {
      readableFrom = wanted;
      socket.setReadableFrom(wanted);
    }
  }

  long roundTripNanos() {
    return socket == null ? 0 : socket.shortestRoundTripNanos();
  }

  void close() {
    flowing = false;
    call = null;
    if (socket != null) {
      sockets.discard(socket);
      socket = null;
    }
  }

  private void greet(Greeting greeting) {
    try {
      if (greeting.advance()) {
        call = null;
        start();
      }
    } catch (TransportException e) {
      String doubt = "the handshake failed, as it does if another rank or job listens there: ";
      link.fail((greeting.isInDoubt() ? doubt : "cannot connect: ") + e.getMessage());
    }
  }

  private void write(TcpSocket open) {
    try {
      awaitsRoom = !stream.write(open);
      sockets.awaitRoom(open, awaitsRoom);
    } catch (TransportException e) {
      link.fail(String.valueOf(e.getMessage()));
    }
  }
}
