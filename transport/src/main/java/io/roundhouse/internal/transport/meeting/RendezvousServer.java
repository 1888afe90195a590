package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** Where the ranks of one job swap their cards. It is thread-safe. */
public final class RendezvousServer implements AutoCloseable {
  private record Member(Socket socket, Thread thread) {}

  private static final Duration FLUSH = Duration.ofSeconds(5);

  /** A rank that finds the backlog full of strangers waits a second or more to try again. */
  private static final int SPARE_BACKLOG = 4096;

  private static final int MOST_PLATFORM_THREADS = 256;

  private final ServerSocket listener;
  private final JobSecret secret;
  private final List<HostAndPort> addresses;
  private final Gathering gathering;
  private final SequencedMap<Socket, Handshake> unproven = new LinkedHashMap<>();
  private final Map<Integer, Member> members = new HashMap<>();

  // The latest round's cards, and the one reply that all ranks are sent.
  private List<byte[]> answered = List.of();
  private byte[] packed = {};

  private RendezvousServer(
      ServerSocket listener, JobSecret secret, List<HostAndPort> addresses, Gathering gathering) {
    this.listener = listener;
    this.secret = secret;
    this.addresses = addresses;
    this.gathering = gathering;
  }

  public static RendezvousServer onLoopback(int size, JobSecret secret) {
    return on(InetAddress.getLoopbackAddress(), size, secret);
  }

  /** Listens on a free port of one address. */
  public static RendezvousServer on(InetAddress address, int size, JobSecret secret) {
    ServerSocket listener = listen(size, new InetSocketAddress(address, 0));
    return start(
        listener, secret, named(listener, List.of(address)), new Gathering(size, List.of()));
  }

  /** For ranks on other hosts, who are given all of this host's addresses to try. */
  public static RendezvousServer onAllInterfaces(int size, JobSecret secret) {
    return onAllInterfaces(size, secret, List.of(), 0, 0);
  }

  /** Keeps to the ports that the settings open, and offers the addresses that they advertise. */
  public static RendezvousServer onAllInterfaces(int size, JobSecret secret, Settings.Rails rails) {
    return onAllInterfaces(
        size, secret, rails.advertise().values(), rails.firstPort(), rails.lastPort());
  }

  private static RendezvousServer onAllInterfaces(
      int size, JobSecret secret, Collection<InetAddress> advertised, int firstPort, int lastPort) {
    List<InetAddress> own =
        Stream.concat(advertised.stream(), OwnAddresses.list().stream()).distinct().toList();
    ServerSocket listener = listenWithin(size, firstPort, lastPort);
    List<HostAndPort> addresses = named(listener, own);
    return start(listener, secret, addresses, new Gathering(size, addresses));
  }

  /** For rank 0. It listens on loopback alone if that is all that the addresses name. */
  public static RendezvousServer at(List<HostAndPort> addresses, int size, JobSecret secret) {
    int port = addresses.getFirst().port();
    InetSocketAddress local =
        HostAndPort.sharedLoopback(addresses)
            .map(loopback -> new InetSocketAddress(loopback, port))
            .orElseGet(() -> new InetSocketAddress(port));
    return start(listen(size, local), secret, addresses, new Gathering(size, addresses));
  }

  public Ticket ticket() {
    return new Ticket(gathering.size(), secret, addresses);
  }

  /** Rank 0, in the server's own process. It closes the server when it closes. */
  public Bootstrap joinHere() {
    return new RendezvousHost(gathering.size(), secret, this);
  }

  /** Stops listening once all ranks have come, which frees the port for another job. */
  List<byte[]> joinAsRankZero(byte[] card, Deadline deadline) {
    List<byte[]> cards = gathering.join(0, card, deadline);
    stopListening();
    return cards;
  }

  /** The variables for a rank's process, which also needs the secret on standard input. */
  public Map<String, String> environment(int rank) {
    Objects.checkIndex(rank, gathering.size());
    return Map.of(
        Variables.RANK,
        Integer.toString(rank),
        Variables.SIZE,
        Integer.toString(gathering.size()),
        Variables.RENDEZVOUS,
        HostAndPort.join(addresses),
        Variables.SECRET,
        Variables.SECRET_ON_STANDARD_INPUT);
  }

  /** Fails the ranks that wait, and those still to come. A job that has started goes on. */
  public void rankExited(int rank) {
    gathering.onExited(rank);
  }

  /** Ranks that wait are told so. It returns once the replies on their way have been sent. */
  @Override
  public void close() {
    gathering.fail("the rendezvous server closed before the job had started");
    List<Member> connected = stopListening();
    Deadline deadline = Deadline.after(FLUSH);
    try {
      for (Member member : connected) {
        endRequests(member.socket);
        member.thread.join(Duration.ofNanos(deadline.leftNanos()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      connected.forEach(member -> endRequests(member.socket));
    }
  }

  private static ServerSocket listenWithin(int size, int firstPort, int lastPort) {
    for (int port = firstPort; ; port++) {
      try {
        return listen(size, new InetSocketAddress(port));
      } catch (TransportException taken) {
        if (port == lastPort) {
          throw taken;
        }
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A round's ranks get the very same list.
  private synchronized byte[] packOnce(List<byte[]> cards) throws IOException {
    if (cards != answered) {
      packed = RendezvousWire.pack(cards);
      answered = cards;
    }
    return packed;
  }

  private static ServerSocket listen(int size, InetSocketAddress local) {
    Gathering.requireSize(size);
    try {
      return new ServerSocket(local.getPort(), size + SPARE_BACKLOG, local.getAddress());
    } catch (IOException e) {
      throw new TransportException(
          "the rendezvous server cannot listen at %s: %s"
              .formatted(new HostAndPort(local.getHostString(), local.getPort()), e.getMessage()),
          e);
    }
  }

  private static RendezvousServer start(
      ServerSocket listener, JobSecret secret, List<HostAndPort> addresses, Gathering gathering) {
    RendezvousServer server = new RendezvousServer(listener, secret, addresses, gathering);
    server.threads().name("roundhouse-rendezvous").start(server::acceptAll);
    return server;
  }

  private static List<HostAndPort> named(ServerSocket listener, List<InetAddress> addresses) {
    // An IPv6 scope names an interface of this host, which means nothing on another.
    return addresses.stream()
        .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
        .map(host -> new HostAndPort(host, listener.getLocalPort()))
        .toList();
  }

  private synchronized List<Member> stopListening() {
    RendezvousConnection.hangUp(listener);
    unproven.keySet().forEach(RendezvousConnection::hangUp);
    return List.copyOf(members.values());
  }

  private static void endRequests(Socket socket) {
    try {
      socket.shutdownInput();
    } catch (IOException alreadyClosed) {
      // Then no request can come either.
    }
  }

  /** Virtual threads leave pollers behind, for which a JVM that exits waits 300 ms. */
  private Thread.Builder threads() {
    return gathering.size() > MOST_PLATFORM_THREADS
        ? Thread.ofVirtual()
        : Thread.ofPlatform().daemon();
  }

  private void acceptAll() {
    try {
      while (true) {
        admit(listener.accept());
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        gathering.fail("the rendezvous server cannot accept connections: " + e.getMessage());
        stopListening();
      }
    }
  }

  private synchronized void admit(Socket socket) {
    Handshake handshake = Handshake.ofCallee(secret, Handshake.SERVER);
    unproven.put(socket, handshake);
    if (unproven.size() > gathering.size() + Handshake.SPARE_CONNECTIONS) {
      Socket dropped =
          Handshake.firstToDrop(unproven.sequencedEntrySet(), Map.Entry::getValue).getKey();
      unproven.remove(dropped);
      RendezvousConnection.hangUp(dropped);
    }
    threads().name("roundhouse-rendezvous-connection").start(() -> serve(socket, handshake));
  }

  private synchronized void endProbation(Socket socket) {
    unproven.remove(socket);
  }

  private synchronized void enrol(int rank, int size, Socket socket) {
    if (size != gathering.size() || rank < 0 || rank >= size) {
      throw new TransportException(
          "rank %d of %d came to a job of %d ranks".formatted(rank, size, gathering.size()));
    }
    if (members.putIfAbsent(rank, new Member(socket, Thread.currentThread())) != null) {
      throw new TransportException(
          Gathering.joinedTwice(rank)
              + ", and two jobs that start at the same time need different ports");
    }
  }

  private void serve(Socket socket, Handshake handshake) {
    try (socket) {
      RendezvousConnection connection = RendezvousConnection.prove(socket, handshake);
      endProbation(socket);
      try {
        serveRank(connection);
      } catch (TransportException e) {
        String cause = String.valueOf(e.getMessage());
        gathering.fail(cause);
        RendezvousWire.writeFailure(connection.output(), cause);
        connection.output().flush();
      }
    } catch (IOException | TransportException strangerOrGone) {
      // Neither a stranger nor a rank that got here by two addresses may change anything.
    } finally {
      endProbation(socket);
    }
  }

  private void serveRank(RendezvousConnection connection) throws IOException {
    connection.handshake().requireSameVersion();
    int rank = connection.handshake().peer();
    RendezvousWire.Request request = RendezvousWire.readRequest(connection.input());
    enrol(rank, request.size(), connection.socket());
    try {
      while (true) {
        List<byte[]> cards = gathering.join(rank, request.card().array(), request.deadline());
        RendezvousWire.writeCards(connection.output(), packOnce(cards));
        connection.output().flush();
        request = RendezvousWire.readRequest(connection.input());
      }
    } catch (IOException gone) {
      gathering.fail("rank " + rank + " left before the job had started");
    }
  }
}
