package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;

/** Where the ranks of one job swap their cards. It is thread-safe. */
public final class RendezvousServer implements AutoCloseable {
  private final ServerSocket listener;
  private final JobSecret secret;
  private final Gathering gathering;
  private final SequencedSet<Socket> unproven = new LinkedHashSet<>();

  private RendezvousServer(ServerSocket listener, JobSecret secret, Gathering gathering) {
    this.listener = listener;
    this.secret = secret;
    this.gathering = gathering;
  }

  public static RendezvousServer onLoopback(int size, JobSecret secret) {
    Gathering gathering = new Gathering(size);
    ServerSocket listener;
    try {
      listener =
          new ServerSocket(0, size + Handshake.SPARE_CONNECTIONS, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new TransportException("cannot listen on the loopback interface: " + e.getMessage(), e);
    }
    RendezvousServer server = new RendezvousServer(listener, secret, gathering);
    Thread.ofVirtual().name("roundhouse-rendezvous").start(server::acceptAll);
    return server;
  }

  /** The variables for a rank's process, which also needs the secret on standard input. */
  public Map<String, String> environment(int rank) {
    Objects.checkIndex(rank, gathering.size());
    return Map.of(
        Bootstraps.RANK,
        Integer.toString(rank),
        Bootstraps.SIZE,
        Integer.toString(gathering.size()),
        Bootstraps.RENDEZVOUS,
        listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort(),
        Bootstraps.SECRET,
        Bootstraps.SECRET_ON_STANDARD_INPUT);
  }

  /** Fails the ranks that wait, and those still to come, unless the job has already started. */
  public void rankExited(int rank) {
    String when = gathering.hasJoined(rank) ? "the job had started" : "it joined the job";
    gathering.fail("rank " + rank + " exited before " + when);
  }

  /** Ranks that wait are told so. Replies on their way are still delivered. */
  @Override
  public synchronized void close() {
    gathering.fail("the rendezvous server closed before the job had started");
    hangUp(listener);
    unproven.forEach(RendezvousServer::hangUp);
  }

  private void acceptAll() {
    try {
      while (true) {
        admit(listener.accept());
      }
    } catch (IOException e) {
      gathering.fail("the rendezvous server cannot accept connections: " + e.getMessage());
      close();
    }
  }

  private synchronized void admit(Socket socket) {
    unproven.add(socket);
    if (unproven.size() > gathering.size() + Handshake.SPARE_CONNECTIONS) {
      hangUp(unproven.removeFirst());
    }
    Thread.ofVirtual().name("roundhouse-rendezvous-connection").start(() -> serve(socket));
  }

  private synchronized void endProbation(Socket socket) {
    unproven.remove(socket);
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setSoTimeout((int) Handshake.PATIENCE.toMillis());
      socket.setTcpNoDelay(true);
      var input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      var output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      Handshake handshake = Handshake.ofCallee(secret, Handshake.SERVER);
      handshake.run(input, output);
      endProbation(socket);
      serveRank(handshake, input, output);
      output.flush();
    } catch (IOException | TransportException strangerOrGone) {
      // A stranger must change nothing, and the launcher reports a rank that has died.
    } finally {
      endProbation(socket);
    }
  }

  private void serveRank(Handshake handshake, DataInputStream input, DataOutputStream output)
      throws IOException {
    try {
      handshake.requireSameVersion();
      int rank = handshake.peer();
      int size = input.readInt();
      Duration timeout = Duration.ofMillis(input.readInt());
      byte[] card = RendezvousWire.readCard(input);
      if (size != gathering.size() || rank < 0 || rank >= size) {
        throw new TransportException(
            "rank %d of %d came to a job of %d ranks".formatted(rank, size, gathering.size()));
      }
      RendezvousWire.writeCards(output, gathering.join(rank, card, timeout));
    } catch (TransportException e) {
      String cause = String.valueOf(e.getMessage());
      gathering.fail(cause);
      RendezvousWire.writeFailure(output, cause);
    }
  }

  private static void hangUp(Closeable socket) {
    try {
      socket.close();
    } catch (IOException ignored) {
      // The descriptor is freed all the same.
    }
  }
}
