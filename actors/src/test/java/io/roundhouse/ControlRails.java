package io.roundhouse;

import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.control.SocketControlPlane;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Control connections as between hosts: over TCP, by way of a relay for each of two rails. */
final class ControlRails implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Map<Integer, ControlAddress> addresses = new ConcurrentSkipListMap<>();
  private final Queue<Closeable> sockets = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile int deadRail = -1;

  /** From now on that rail passes nothing but the end of a connection. */
  void kill(int rail) {
    deadRail = rail;
  }

  ControlPlane inPlaceOf(ControlPlane usual) {
    Bootstrap bootstrap = Startup.BOOTSTRAP.get();
    ControlAddress card = usual.address();
    usual.close();
    ControlPlane plane =
        SocketControlPlane.open(
            bootstrap.rank(),
            bootstrap.secret(),
            List.of(new ListenAddress(LOOPBACK, LOOPBACK, 0, 0)),
            Duration.ofMinutes(1));
    InetSocketAddress real = plane.address().endpoints().getFirst();
    addresses.put(
        bootstrap.rank(),
        new ControlAddress(
            "host " + bootstrap.rank(),
            plane.address().socketName(),
            List.of(relay(0, real), relay(1, real))));
    return new ControlPlane() {
      @Override
      public ControlAddress address() {
        return card;
      }

      @Override
      public void start(List<ControlAddress> ranks, Listener listener) {
        plane.start(List.copyOf(addresses.values()), listener);
      }

      @Override
      public void send(int peer, byte[] message, List<Integer> descriptors) {
        plane.send(peer, message, descriptors);
      }

      @Override
      public void close() {
        plane.close();
      }
    };
  }

  private InetSocketAddress relay(int rail, InetSocketAddress target) {
    try {
      ServerSocket listener = new ServerSocket(0, 64, LOOPBACK);
      sockets.add(listener);
      var _ =
          threads.submit(
              () -> {
                while (true) {
                  Socket caller = listener.accept();
                  var _ = threads.submit(() -> connect(rail, caller, target));
                }
              });
      return new InetSocketAddress(LOOPBACK, listener.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Void connect(int rail, Socket caller, InetSocketAddress target) throws IOException {
    try (caller;
        Socket callee = new Socket(target.getAddress(), target.getPort())) {
      var _ = threads.submit(() -> pump(rail, callee, caller));
      return pump(rail, caller, callee);
    }
  }

  private Void pump(int rail, Socket from, Socket to) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[4096];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        to.getOutputStream().write(bytes, 0, rail == deadRail ? 0 : count);
      }
    }
    return null;
  }

  /** Call it once the ranks have closed. */
  @Override
  public void close() throws IOException {
    for (Closeable socket : sockets) {
      socket.close();
    }
    threads.close();
  }
}
