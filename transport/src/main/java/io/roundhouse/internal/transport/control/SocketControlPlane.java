package io.roundhouse.internal.transport.control;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.StreamSocket;
import io.roundhouse.internal.transport.os.TcpSocket;
import io.roundhouse.internal.transport.os.UnixSocket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Control messages over sockets. One daemon thread does all the I/O and sleeps while there is none.
 */
public final class SocketControlPlane implements ControlPlane {
  public static final int MAX_MESSAGE_BYTES = 1 << 20;

  private static final int BACKLOG = 4096;
  private static final Duration FLUSH = Duration.ofSeconds(5);

  /** No event tells that another host has acknowledged everything, so closing asks this often. */
  private static final long DELIVERY_CHECK_NANOS = 2_000_000;

  /**
   * @param backlog the kernel lowers it to its own limit
   * @param handshake how long a connection may stay unproven, and another host be dialled
   * @param flush how long {@link #close} tries to send what is queued
   */
  record Limits(int backlog, Duration handshake, Duration flush) {}

  private record Send(int peer, ControlMessage message) {}

  private final int rank;
  private final JobSecret secret;
  private final Limits limits;
  private final ControlAddress address;
  private final List<StreamSocket> listeners = new ArrayList<>();
  private final Epoll epoll;
  private final EventFd doorbell;

  // Guarded by this.
  private final Queue<Send> sends = new ArrayDeque<>();
  private @Nullable Thread thread;
  private List<ControlAddress> ranks = List.of();

  private volatile boolean closing;

  SocketControlPlane(int rank, JobSecret secret, List<ListenAddress> addresses, Limits limits) {
    this.rank = rank;
    this.secret = secret;
    this.limits = limits;
    List<Runnable> undo = new ArrayList<>();
    try {
      undo.add(() -> listeners.forEach(StreamSocket::close));
      address = listen(addresses);
      epoll = new Epoll();
      undo.add(epoll::close);
      doorbell = new EventFd();
    } catch (RuntimeException e) {
      undo.forEach(Runnable::run);
      throw e;
    }
  }

  private ControlAddress listen(List<ListenAddress> addresses) {
    // Nobody else can have taken a random name first.
    String name = "roundhouse-" + HexFormat.of().formatHex(JobSecret.randomBytes(16));
    listeners.add(UnixSocket.listen(name, limits.backlog));
    List<InetSocketAddress> endpoints = new ArrayList<>();
    for (ListenAddress each : addresses) {
      TcpSocket socket = TcpSocket.listen(each, limits.backlog);
      listeners.add(socket);
      endpoints.add(new InetSocketAddress(each.advertised(), socket.localPort()));
    }
    return new ControlAddress(ControlAddress.thisHost(), name, List.copyOf(endpoints));
  }

  /**
   * Starts listening. Peers that connect wait until {@link #start}.
   *
   * @param addresses where other hosts reach this rank by TCP, in the order that they should try
   * @param longestPause how long a rank may be paused in the middle of a handshake
   */
  public static SocketControlPlane open(
      int rank, JobSecret secret, List<ListenAddress> addresses, Duration longestPause) {
    Limits limits = new Limits(BACKLOG, Handshake.PATIENCE.plus(longestPause), FLUSH);
    return new SocketControlPlane(rank, secret, addresses, limits);
  }

  @Override
  public ControlAddress address() {
    return address;
  }

  @Override
  public synchronized void start(List<ControlAddress> ranks, Listener listener) {
    if (thread != null || closing) {
      throw new IllegalStateException("the control plane is started or closed");
    }
    Objects.checkIndex(rank, ranks.size());
    this.ranks = ranks;
    epoll.add(doorbell.descriptor());
    ControlTimers timers = new ControlTimers();
    ControlConnector connector =
        new ControlConnector(rank, secret, this.ranks, listeners, epoll, timers, limits.handshake);
    ControlRouter router =
        new ControlRouter(ranks.size(), connector, timers, listener, () -> closing);
    thread =
        Thread.ofPlatform()
            .daemon()
            .name("roundhouse-control-" + rank)
            .start(() -> run(connector, router, listener));
  }

  @Override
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
    boolean sameHost = ranks.get(peer).host().equals(ranks.get(rank).host());
    if (!sameHost && !descriptors.isEmpty()) {
      throw new IllegalArgumentException(
          "descriptors cannot go to rank " + peer + " on another host");
    }
    sends.add(new Send(peer, ControlMessage.framed(message, descriptors)));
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

  private void run(ControlConnector connector, ControlRouter router, Listener listener) {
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
      while (router.hasUndelivered() && deadline - System.nanoTime() > 0) {
        turn(connector, onReady, DELIVERY_CHECK_NANOS);
      }
    } catch (RuntimeException | Error e) {
      listener.onBroken(e);
      // Peers take a closed connection to mean that this rank touches their memory no more.
      while (!closing) {
        LockSupport.parkNanos(DELIVERY_CHECK_NANOS);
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
    doorbell.clear();
    for (Send send = nextSend(); send != null; send = nextSend()) {
      router.send(send.peer, send.message);
    }
  }

  /** One at a time, so that a failure leaves the others here with their descriptors. */
  private synchronized @Nullable Send nextSend() {
    return sends.poll();
  }

  private synchronized void release() {
    closing = true;
    sends.forEach(send -> send.message.closeDescriptors());
    listeners.forEach(StreamSocket::close);
    doorbell.close();
    epoll.close();
  }
}
