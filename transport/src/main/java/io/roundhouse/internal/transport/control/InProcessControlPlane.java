package io.roundhouse.internal.transport.control;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Control messages between ranks in one JVM. The sender's thread calls the peer's listener. */
public final class InProcessControlPlane implements ControlPlane {
  /** The {@link ControlAddress#host} of all such ranks. */
  public static final String HOST = "this JVM";

  private static final Map<String, InProcessControlPlane> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong MADE = new AtomicLong();

  private final int rank;
  private final ControlAddress address;
  private volatile List<ControlAddress> ranks = List.of();

  // Guarded by this. No thread holds the locks of two planes.
  private final Map<Integer, InProcessControlPlane> contacts = new HashMap<>();
  private final BitSet lost = new BitSet();
  private final List<Consumer<Listener>> early = new ArrayList<>();
  private @Nullable Listener listener;
  private boolean closed;

  public InProcessControlPlane(int rank) {
    this.rank = rank;
    address = new ControlAddress(HOST, Long.toString(MADE.incrementAndGet()), List.of());
    OPEN.put(address.socketName(), this);
  }

  @Override
  public ControlAddress address() {
    return address;
  }

  @Override
  public synchronized void start(List<ControlAddress> all, Listener target) {
    ranks = all;
    listener = target;
    early.forEach(this::report);
    early.clear();
  }

  @Override
  public void send(int peer, byte[] message, List<Integer> descriptors) {
    InProcessControlPlane other = OPEN.get(ranks.get(peer).socketName());
    if (other == null || (meet(other) && !other.deliver(this, message))) {
      onLost(peer);
    }
  }

  @Override
  public void close() {
    List<InProcessControlPlane> others;
    synchronized (this) {
      closed = true;
      others = List.copyOf(contacts.values());
      contacts.clear();
    }
    OPEN.remove(address.socketName());
    others.forEach(other -> other.onLost(rank));
  }

  /** Returns false if this plane is closed. */
  private synchronized boolean meet(InProcessControlPlane other) {
    if (!closed) {
      contacts.put(other.rank, other);
    }
    return !closed;
  }

  private synchronized boolean deliver(InProcessControlPlane from, byte[] message) {
    if (!lost.get(from.rank) && meet(from)) {
      report(target -> target.onMessage(from.rank, message, List.of()));
    }
    return !closed;
  }

  private synchronized void onLost(int peer) {
    if (!closed && !lost.get(peer)) {
      lost.set(peer);
      contacts.remove(peer);
      report(target -> target.onLost(peer, "it has left this JVM's job"));
    }
  }

  private void report(Consumer<Listener> news) {
    if (listener == null) {
      early.add(news);
    } else {
      news.accept(listener);
    }
  }
}
