package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.TcpSocket;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** A port's listener. It keeps connections until they have proved the secret and named a link. */
final class Acceptor {
  private static final int BACKLOG = 4096;

  private final TcpPort port;
  private final Sockets sockets;
  private final TcpSocket socket;
  private final SequencedSet<Stranger> strangers = new LinkedHashSet<>();

  Acceptor(TcpPort port, Sockets sockets, ListenAddress address) {
    this.port = port;
    this.sockets = sockets;
    socket = TcpSocket.listen(address, BACKLOG);
  }

  int localPort() {
    return socket.localPort();
  }

  /** Starts accepting, or takes it up again after a failure. */
  void open() {
    sockets.watch(socket, _ -> accept());
  }

  void dropOverdue() {
    while (!strangers.isEmpty() && strangers.getFirst().deadlineNanos - System.nanoTime() <= 0) {
      strangers.getFirst().drop();
    }
  }

  void close() {
    List.copyOf(strangers).forEach(Stranger::drop);
    sockets.discard(socket);
  }

  private int accept() {
    TcpSocket accepted;
    try {
      accepted = socket.accept();
    } catch (TransportException e) {
      // Out of descriptors, the listener stays readable and would keep the loop awake.
      sockets.ignore(socket);
      port.failIncompleteLinks("cannot accept a connection: " + e.getMessage());
      return 1;
    }
    if (accepted == null) {
      return 0;
    }
    PortOptions options = port.options();
    if (strangers.size() >= TcpLink.STREAMS * options.ranks() + Handshake.SPARE_CONNECTIONS) {
      Handshake.firstToDrop(strangers, each -> each.greeting.handshake()).drop();
    }
    Handshake handshake = Handshake.ofCallee(options.secret(), options.rank());
    Stranger stranger = new Stranger(Greeting.ofCallee(accepted, sockets, handshake));
    strangers.add(stranger);
    stranger.advance();
    return 1;
  }

  private final class Stranger implements Sockets.Attendant {
    private final Greeting greeting;
    private final long deadlineNanos = System.nanoTime() + Handshake.PATIENCE.toNanos();

    Stranger(Greeting greeting) {
      this.greeting = greeting;
    }

    @Override
    public int onReady(PortListener listener) {
      advance();
      return 1;
    }

    void advance() {
      try {
        sockets.watch(greeting.socket(), this);
        if (!greeting.advance()) {
          return;
        }
      } catch (TransportException notOneOfUs) {
        drop();
        return;
      }
      // The caller had the link's offer, so a link that is not here has been closed.
      TcpLink link = port.linkTo(greeting.peer());
      if (link != null && link.adopt(greeting)) {
        strangers.remove(this);
      } else {
        drop();
      }
    }

    void drop() {
      strangers.remove(this);
      sockets.discard(greeting.socket());
    }
  }
}
