package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.TransportException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Moves messages over proven connections, and decides when a peer is lost. */
final class ControlRouter implements ControlConnector.Outcomes {
  private static final int MESSAGES_PER_TURN = 64;

  /** How long a working connection may take to deliver a message. */
  private static final Duration DELIVERY = Duration.ofSeconds(1);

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
    if (peer.lost) {
      message.closeDescriptors();
      return;
    }
    peer.enqueue(message);
    if (peer.connections.isEmpty() && !peer.dialled) {
      peer.dialled = true;
      connector.dial(rank, this);
    } else if (!peer.watched
        && peer.connections.stream().anyMatch(ControlConnection::crossesHosts)) {
      peer.watched = true;
      timers.after(DELIVERY, () -> dialAgainIfStuck(peer));
    }
    flush(peer);
  }

  /** A rail that was down when the connections were made may be the only one that works now. */
  private void dialAgainIfStuck(ControlPeer peer) {
    peer.watched = false;
    if (!peer.lost && peer.hasUndelivered()) {
      connector.dial(peer.rank, this);
    }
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
      e.rethrowIfLocal();
      onEnded(peer, connection, String.valueOf(e.getMessage()), e);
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
      lose(peer, String.valueOf(e.getMessage()), false);
      return;
    }
    connections.put(connection.descriptor(), connection);
    peer.add(connection);
    flush(peer);
  }

  @Override
  public void onDialFailed(int rank, String cause, boolean silent) {
    // A connection that the peer made meanwhile will itself show whether the peer is gone.
    if (peer(rank).connections.isEmpty()) {
      lose(peer(rank), cause, silent);
    }
  }

  boolean hasUndelivered() {
    return peers.values().stream().anyMatch(ControlPeer::hasUndelivered);
  }

  void close() {
    connections.values().forEach(ControlConnection::close);
    peers.values().forEach(ControlPeer::dropBacklog);
  }

  private ControlPeer peer(int rank) {
    return peers.computeIfAbsent(rank, ControlPeer::new);
  }

  private void flush(ControlPeer peer) {
    for (ControlConnection connection : List.copyOf(peer.connections)) {
      try {
        if (peer.connections.contains(connection)) {
          connection.flush();
        }
      } catch (TransportException e) {
        e.rethrowIfLocal();
        deliverRest(connection);
        onEnded(peer, connection, "the connection was closed: " + e.getMessage(), e);
      }
    }
  }

  /**
   * A rail that has been down for long ends its connection, though the peer lives. So the peer is
   * lost only if no other connection delivers. Its last messages may also still come on those.
   */
  private void onEnded(
      ControlPeer peer, ControlConnection connection, String cause, TransportException e) {
    discard(peer, connection);
    boolean silent = e.blame() == TransportException.Blame.NETWORK;
    if (!connection.crossesHosts()
        || (peer.connections.isEmpty() && !connector.awaitsChoiceOf(peer.rank))) {
      lose(peer, cause, silent);
      return;
    }
    peer.probe();
    timers.after(
        DELIVERY,
        () -> {
          if (peer.connections.isEmpty() || (!silent && peer.hasUndelivered())) {
            lose(peer, cause, silent);
          }
        });
    flush(peer);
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
      if (closing.getAsBoolean() || !peer(rank).isNews(message)) {
        message.closeDescriptors();
      } else {
        listener.onMessage(rank, message.bytes().array(), message.descriptors());
      }
    }
  }

  private void lose(ControlPeer peer, String cause, boolean silent) {
    if (peer.lost) {
      return;
    }
    peer.lost = true;
    peer.dropBacklog();
    // Whatever the peer sent before it went is already here, though perhaps on another connection.
    connector.finishDial(peer.rank).ifPresent(peer.connections::add);
    for (ControlConnection connection : List.copyOf(peer.connections)) {
      deliverRest(connection);
      discard(peer, connection);
    }
    if (closing.getAsBoolean()) {
      return;
    }
    if (silent) {
      listener.onSilent(peer.rank, cause);
    } else {
      listener.onLost(peer.rank, cause);
    }
  }

  private void discard(ControlPeer peer, ControlConnection connection) {
    peer.connections.remove(connection);
    connections.remove(connection.descriptor());
    connection.close();
  }
}
