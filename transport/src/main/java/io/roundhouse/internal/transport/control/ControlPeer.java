package io.roundhouse.internal.transport.control;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The control thread's view of another rank. If both dial at once there are two connections, and
 * both stay. Order holds because each rank only ever sends on the one that was proven first.
 */
final class ControlPeer {
  final int rank;

  /** In the order in which they were proven. */
  final List<ControlConnection> connections = new ArrayList<>();

  /** Messages that wait for the first connection. */
  final Queue<ControlMessage> waiting = new ArrayDeque<>();

  boolean dialled;

  /** One connection has ended, and its last messages may still come on the other. */
  boolean leaving;

  boolean lost;

  /** Whether nothing showed that it has ended. */
  boolean silent;

  ControlPeer(int rank) {
    this.rank = rank;
  }

  @Nullable ControlConnection sendingConnection() {
    return connections.isEmpty() ? null : connections.getFirst();
  }

  boolean hasUnsent() {
    return !waiting.isEmpty() || connections.stream().anyMatch(ControlConnection::hasUnsent);
  }

  void dropWaiting() {
    waiting.forEach(ControlMessage::closeDescriptors);
    waiting.clear();
  }
}
