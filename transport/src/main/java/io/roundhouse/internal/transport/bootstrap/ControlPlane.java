package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's control messages, which connect links and tell of lost peers. One daemon thread does all
 * the I/O and sleeps while there is none. Every method is thread-safe.
 */
public final class ControlPlane implements AutoCloseable {
  public static final int MAX_MESSAGE_BYTES = 1 << 20;

  /** Called on the control thread, and no more once {@link #close} has begun. */
  public interface Listener {
    /** The descriptors are now the listener's to close. */
    void onMessage(int peer, byte[] message, List<Integer> descriptors);

    /**
     * The peer refused a connection or closed one. Reported once, after its last message, and only
     * for a peer that this rank has sent to or been connected with.
     */
    void onLost(int peer, String cause);
  }

  /**
   * @param backlog the kernel lowers it to its own limit
   * @param handshake how long a connection may stay unproven
   * @param flush how long {@link #close} tries to send what is queued
   */
  record Limits(int backlog, Duration handshake, Duration flush) {
    static final Limits DEFAULT = new Limits(4096, Handshake.PATIENCE, Duration.ofSeconds(5));
  }

  private record Send(int peer, ControlMessage message) {}

  private final int rank;
  private final JobSecret secret;
  private final Limits limits;
  private final ControlAddress address = ControlAddress.fresh();
  private final UnixSocket socket;
  private final Epoll epoll;
  private final EventFd doorbell;

  // Guarded by this.
  private final List<Send> sends = new ArrayList<>();
  private @Nullable Thread thread;
  private int size;

  private volatile boolean closing;

  private ControlPlane(int rank, JobSecret secret, Limits limits) {
    this.rank = rank;
    this.secret = secret;
    this.limits = limits;
    List<Runnable> undo = new ArrayList<>();
    try {
      socket = UnixSocket.listen(address.socketName(), limits.backlog);
      undo.add(socket::close);
      epoll = new Epoll();
      undo.add(epoll::close);
      doorbell = new EventFd();
    } catch (RuntimeException e) {
      undo.forEach(Runnable::run);
      throw e;
    }
  }

  /** Starts listening. Peers that connect wait until {@link #start}. */
  public static ControlPlane open(int rank, JobSecret secret) {
    return open(rank, secret, Limits.DEFAULT);
  }

  static ControlPlane open(int rank, JobSecret secret, Limits limits) {
    return new ControlPlane(rank, secret, limits);
  }

  public ControlAddress address() {
    return address;
  }

  public synchronized void start(List<ControlAddress> ranks, Listener listener) {
    if (thread != null || closing) {
      throw new IllegalStateException("the control plane is started or closed");
    }
    Objects.checkIndex(rank, ranks.size());
    size = ranks.size();
    epoll.add(doorbell.descriptor());
    ControlConnector connector =
        new ControlConnector(rank, secret, List.copyOf(ranks), socket, epoll, limits.handshake);
    ControlRouter router = new ControlRouter(size, connector, listener, () -> closing);
    thread =
        Thread.ofPlatform()
            .daemon()
            .name("roundhouse-control-" + rank)
            .start(() -> run(connector, router));
  }

  /**
   * Queues a message without blocking, and connects on first use. Each peer gets its messages in
   * order. One for a lost peer, or sent after {@link #close}, is dropped.
   *
   * @param descriptors they are duplicated, so they stay the caller's
   */
  public synchronized void send(int peer, byte[] message, List<Integer> descriptors) {
    if (message.length > MAX_MESSAGE_BYTES || descriptors.size() > UnixSocket.MAX_DESCRIPTORS) {
      throw new IllegalArgumentException(
          "a control message has up to %d bytes and %d descriptors, not %d and %d"
              .formatted(
                  MAX_MESSAGE_BYTES,
                  UnixSocket.MAX_DESCRIPTORS,
                  message.length,
                  descriptors.size()));
    }
    if (closing) {
      return;
    }
    if (thread == null) {
      throw new IllegalStateException("the control plane is not started");
    }
    sends.add(
        new Send(Objects.checkIndex(peer, size), ControlMessage.framed(message, descriptors)));
    if (sends.size() == 1) {
      doorbell.signal();
    }
  }

  /** Sends what is queued, for a few seconds at most, and waits for the control thread to end. */
  @Override
  public void close() {
    Thread running = beginClosing();
    if (running == null || running.equals(Thread.currentThread())) {
      return;
    }
    boolean interrupted = false;
    while (running.isAlive()) {
      try {
        running.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized @Nullable Thread beginClosing() {
    if (thread == null) {
      release();
    } else if (!closing) {
      closing = true;
      doorbell.signal();
    }
    return thread;
  }

  private void run(ControlConnector connector, ControlRouter router) {
    IntConsumer onReady =
        descriptor -> {
          if (descriptor == doorbell.descriptor()) {
            routeSends(router);
          } else {
            router.onReady(descriptor);
          }
        };
    try {
      while (!closing) {
        turn(connector, onReady, Long.MAX_VALUE);
      }
      routeSends(router);
      long deadline = System.nanoTime() + limits.flush.toNanos();
      while (router.hasUnsent() && deadline - System.nanoTime() > 0) {
        turn(connector, onReady, deadline - System.nanoTime());
      }
    } finally {
      router.close();
      connector.close();
      release();
    }
  }

  private void turn(ControlConnector connector, IntConsumer onReady, long maxNanos) {
    long nanos = Math.min(maxNanos, connector.nanosUntilTimer());
    int millis = Math.clamp(Math.ceilDiv(nanos, 1_000_000), 0, Integer.MAX_VALUE);
    epoll.await(nanos == Long.MAX_VALUE ? -1 : millis, onReady);
    connector.runTimers();
  }

  private void routeSends(ControlRouter router) {
    for (Send send : takeSends()) {
      router.send(send.peer, send.message);
    }
  }

  private synchronized List<Send> takeSends() {
    doorbell.clear();
    List<Send> taken = List.copyOf(sends);
    sends.clear();
    return taken;
  }

  private synchronized void release() {
    closing = true;
    sends.forEach(send -> send.message.closeDescriptors());
    socket.close();
    doorbell.close();
    epoll.close();
  }
}
