package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.auth.Handshake;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.roster.Card;
import io.roundhouse.internal.transport.roster.Equipment;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.transport.roster.Whereabouts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * So many ranks meet at a real server, which has a process of its own. Rank 0 is a real client, and
 * builds its roster. The others speak the protocol, and keep only a checksum of each reply.
 */
final class MeetingDrill {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final long MOST_SERVER_KIB = 1 << 20;
  private static final int RANKS_ON_A_HOST = 16;

  private MeetingDrill() {}

  static void main(String[] arguments) throws Exception {
    int size = Integer.parseInt(arguments[0]);
    if (arguments.length > 1) {
      serve(size);
      return;
    }
    Process server =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                MeetingDrill.class.getName(),
                arguments[0],
                "server")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      meet(Ticket.parse(server.inputReader().readLine()));
      String status = Files.readString(Path.of("/proc/" + server.pid() + "/status"));
      long peak = Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
      if (peak > MOST_SERVER_KIB) {
        throw new AssertionError("the server took " + peak + " KiB");
      }
      System.out.printf(
          "%d ranks have met; the server's process took %d MiB at most%n", size, peak >> 10);
    } finally {
      server.destroyForcibly();
    }
  }

  private static void serve(int size) throws IOException {
    try (RendezvousServer server = RendezvousServer.onLoopback(size, JobSecret.generate())) {
      System.out.println(server.ticket().text());
      System.in.readAllBytes();
    }
  }

  private static void meet(Ticket ticket) throws Exception {
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    List<Future<Long>> replies =
        IntStream.range(1, ticket.size())
            .mapToObj(rank -> threads.submit(() -> simulate(ticket, rank)))
            .toList();
    try (Bootstrap first = ticket.join(0)) {
      var _ = first.allgather(host(0).getBytes(StandardCharsets.UTF_8), PATIENCE);
      List<byte[]> cards = first.allgather(card(0), PATIENCE);
      Roster roster = new Roster(0, cards);
      roster.requireLinks();
      byte[] packed = RendezvousWire.pack(cards);
      CRC32 expected = new CRC32();
      expected.update(packed);
      for (Future<Long> reply : replies) {
        if (reply.get() != expected.getValue()) {
          throw new AssertionError("a rank got other cards than rank 0");
        }
      }
      int last = ticket.size() - 1;
      if (!roster.controlAddresses().get(last).host().equals(host(last))) {
        throw new AssertionError("the last card is another rank's");
      }
      System.out.printf(
          "each rank was sent %d bytes, and keeps %d bytes of cards%n",
          packed.length, cards.stream().mapToLong(card -> card.length).sum());
    }
  }

  private static long simulate(Ticket ticket, int rank) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), ticket.addresses().getFirst().port())) {
      RendezvousConnection server =
          RendezvousConnection.prove(
              socket, Handshake.ofCaller(ticket.secret(), rank, Handshake.SERVER));
      CRC32 checksum = new CRC32();
      for (byte[] card : List.of(host(rank).getBytes(StandardCharsets.UTF_8), card(rank))) {
        RendezvousWire.writeRequest(server.output(), ticket.size(), Deadline.after(PATIENCE), card);
        server.output().flush();
        if (!server.input().readBoolean()) {
          throw new IOException(server.input().readUTF());
        }
        checksum.reset();
        byte[] piece = new byte[16 << 10];
        for (int left = server.input().readInt(); left > 0; left -= piece.length) {
          server.input().readFully(piece, 0, Math.min(left, piece.length));
          checksum.update(piece, 0, Math.min(left, piece.length));
        }
      }
      return checksum.getValue();
    }
  }

  private static String host(int rank) {
    return UUID.nameUUIDFromBytes(
            new byte[] {(byte) (rank / RANKS_ON_A_HOST), (byte) (rank / RANKS_ON_A_HOST / 256)})
        + "/net:[4026531840]";
  }

  private static byte[] card(int rank) {
    int host = rank / RANKS_ON_A_HOST;
    List<PortAddress> rails =
        List.of(
            new PortAddress("shm", "shm", "shm", true, true),
            new PortAddress("verbs", "mlx5_0:1", "infiniband:fe80000000000000", false, true),
            new PortAddress("tcp", "eth0", "10.0.0.0/16", false, false));
    InetSocketAddress endpoint =
        new InetSocketAddress(
            InetAddress.ofLiteral("10.0." + host / 256 + "." + host % 256), 32_768 + rank);
    return new Card(
            new Equipment(rails, 1, "", ""),
            new ControlAddress(
                host(rank),
                "roundhouse-" + HexFormat.of().formatHex(JobSecret.randomBytes(16)),
                List.of(endpoint)),
            new Whereabouts(
                "node" + host,
                1000 + rank,
                BitSet.valueOf(new long[] {15L << (4 * (rank % RANKS_ON_A_HOST))})))
        .encode();
  }
}
