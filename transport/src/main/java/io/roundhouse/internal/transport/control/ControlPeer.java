package io.roundhouse.internal.transport.control;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * The control thread's view of another rank.
 *
 * <p>Within a host there is a second connection only if both ranks dial at once, and each sends on
 * the one that was proven first. Another host has a connection on each of its rails, of which any
 * may die. So every message goes on all of them, and its number exposes the copies.
 */
final class ControlPeer {
  /** A message that is older than this many concerns links that have long been replaced. */
  private static final int MOST_REPEATED = 256;

  final int rank;

  /** In the order in which they were proven. */
  final List<ControlConnection> connections = new ArrayList<>();

  boolean dialled;
  boolean lost;

  /** Whether a timer is about to look if its messages get through. */
  boolean watched;

  /** What a new connection starts with. */
  private final Queue<ControlMessage> backlog = new ArrayDeque<>();

  private int sent;
  private int received;

  ControlPeer(int rank) {
    this.rank = rank;
  }

  void add(ControlConnection connection) {
    connections.add(connection);
    for (ControlMessage message : backlog) {
      connection.enqueue(connection.crossesHosts() ? message.again() : message);
    }
    if (!connection.crossesHosts()) {
      backlog.clear();
    }
  }

  void enqueue(ControlMessage framed) {
    ControlMessage message = framed.numbered(++sent);
    if (!connections.isEmpty() && !connections.getFirst().crossesHosts()) {
      connections.getFirst().enqueue(message);
      return;
    }
    connections.forEach(connection -> connection.enqueue(message.again()));
    backlog.add(message);
    while (!connections.isEmpty() && backlog.size() > MOST_REPEATED) {
      backlog.remove();
    }
  }

  /** Sends something that only the peer's kernel answers. */
  void probe() {
    connections.forEach(it -> it.enqueue(ControlMessage.framed(new byte[0], List.of())));
  }

  /** Returns true once for each message, and never for a probe. */
  boolean isNews(ControlMessage message) {
    boolean isNews = message.number() > received;
    received = Math.max(received, message.number());
    return isNews;
  }

  /** Whether no connection has brought all messages to the peer's kernel. */
  boolean hasUndelivered() {
    if (connections.isEmpty()) {
      return !backlog.isEmpty();
    }
    return connections.getFirst().crossesHosts()
        ? connections.stream().allMatch(ControlConnection::hasUndelivered)
        : connections.getFirst().hasUndelivered();
  }

  void dropBacklog() {
    backlog.forEach(ControlMessage::closeDescriptors);
    backlog.clear();
  }
}
