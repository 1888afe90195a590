package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.TransportException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Moves messages over proven connections, and decides when a peer is lost. */
final class ControlRouter implements ControlConnector.Outcomes {
  private static final int MESSAGES_PER_TURN = 64;

  /** How long the last messages of a lost peer may take on its other TCP connection. */
  private static final Duration STRAGGLING = Duration.ofSeconds(1);

  private final int size;
  private final ControlConnector connector;
  private final ControlTimers timers;
  private final ControlPlane.Listener listener;
  private final BooleanSupplier closing;
  private final Map<Integer, ControlPeer> peers = new HashMap<>();
  private final Map<Integer, ControlConnection> connections = new HashMap<>();

  ControlRouter(
      int size,
      ControlConnector connector,
      ControlTimers timers,
      ControlPlane.Listener listener,
      BooleanSupplier closing) {
    this.size = size;
    this.connector = connector;
    this.timers = timers;
    this.listener = listener;
    this.closing = closing;
  }

  void send(int rank, ControlMessage message) {
    ControlPeer peer = peer(rank);
    if (peer.lost || peer.leaving) {
      message.closeDescriptors();
      return;
    }
    peer.waiting.add(message);
    if (peer.connections.isEmpty() && !peer.dialled) {
      peer.dialled = true;
      connector.dial(rank, this);
    }
    flush(peer);
  }

  void onReady(int descriptor) {
    ControlConnection connection = connections.get(descriptor);
    if (connection == null) {
      connector.onReady(descriptor, this);
      return;
    }
    ControlPeer peer = peer(connection.handshake().peer());
    try {
      deliver(connection, MESSAGES_PER_TURN);
    } catch (TransportException e) {
      noteBlame(peer, e);
      onEnded(peer, connection, String.valueOf(e.getMessage()));
    }
    flush(peer);
  }

  @Override
  public void onProven(ControlConnection connection) {
    int rank = connection.handshake().peer();
    if (rank < 0 || rank >= size || peer(rank).lost) {
      connection.close();
      return;
    }
    ControlPeer peer = peer(rank);
    try {
      connection.handshake().requireSameVersion();
    } catch (TransportException e) {
      connection.close();
      lose(peer, String.valueOf(e.getMessage()));
      return;
    }
    connections.put(connection.descriptor(), connection);
    peer.connections.add(connection);
    flush(peer);
  }

  @Override
  public void onDialFailed(int rank, String cause, boolean silent) {
    // A connection that the peer made meanwhile will itself show whether the peer is gone.
    if (peer(rank).connections.isEmpty()) {
      peer(rank).silent = silent;
      lose(peer(rank), cause);
    }
  }

  boolean hasUnsent() {
    return peers.values().stream().anyMatch(ControlPeer::hasUnsent);
  }

  boolean hasUndelivered() {
    return connections.values().stream().anyMatch(ControlConnection::hasUndelivered);
  }

  void close() {
    connections.values().forEach(ControlConnection::close);
    peers.values().forEach(ControlPeer::dropWaiting);
  }

  private ControlPeer peer(int rank) {
    return peers.computeIfAbsent(rank, ControlPeer::new);
  }

  private void flush(ControlPeer peer) {
    ControlConnection connection = peer.sendingConnection();
    if (connection == null) {
      return;
    }
    peer.waiting.forEach(connection::enqueue);
    peer.waiting.clear();
    try {
      connection.flush();
    } catch (TransportException e) {
      noteBlame(peer, e);
      deliverRest(connection);
      onEnded(peer, connection, "the connection was closed: " + e.getMessage());
    }
  }

  private void onEnded(ControlPeer peer, ControlConnection connection, String cause) {
    discard(peer, connection);
    if (connection.crossesHosts()
        && (!peer.connections.isEmpty() || connector.awaitsChoiceOf(peer.rank))) {
      peer.leaving = true;
      peer.dropWaiting();
      timers.after(STRAGGLING, () -> lose(peer, cause));
    } else {
      lose(peer, cause);
    }
  }

  private void deliverRest(ControlConnection connection) {
    try {
      deliver(connection, Integer.MAX_VALUE);
    } catch (TransportException endOfStream) {

      // The first cause is the one to report.
    }
  }

  private void deliver(ControlConnection connection, int limit) {
    int rank = connection.handshake().peer();
    for (int count = 0; count < limit; count++) {
      ControlMessage message = connection.receive();
      if (message == null) {
        return;
      }
      if (closing.getAsBoolean()) {
        message.closeDescriptors();
      } else {
        tell(() -> listener.onMessage(rank, message.bytes().array(), message.descriptors()));
      }
    }
  }

  private void lose(ControlPeer peer, String cause) {
    if (peer.lost) {
      return;
    }
    peer.lost = true;
    peer.dropWaiting();
    // Whatever the peer sent before it went is already here, though perhaps on another connection.
    connector.finishDial(peer.rank).ifPresent(peer.connections::add);
    for (ControlConnection connection : List.copyOf(peer.connections)) {
      deliverRest(connection);
      discard(peer, connection);
    }
    if (!closing.getAsBoolean()) {
      tell(
          peer.silent
              ? () -> listener.onSilent(peer.rank, cause)
              : () -> listener.onLost(peer.rank, cause));
    }
  }

  private void discard(ControlPeer peer, ControlConnection connection) {
    peer.connections.remove(connection);
    connections.remove(connection.descriptor());
    connection.close();
  }

  private static void tell(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(SocketControlPlane.class).error("a control listener failed", e);
    }
  }

  private static void noteBlame(ControlPeer peer, TransportException e) {
    e.rethrowIfLocal();
    peer.silent |= e.blame() == TransportException.Blame.NETWORK;
  }
}
