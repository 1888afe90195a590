package io.roundhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.HostAndPort;
import io.roundhouse.internal.transport.meeting.Ticket;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Supplier;

/**
 * Tells a process which rank it is and where its job meets, for jobs that no launcher starts. Make
 * it from a {@link Meeting}'s ticket, or give all ranks the same size, address and secret. In the
 * second case rank 0 listens on the address's port: on loopback alone if the host is {@code
 * localhost} or a loopback address, else on every interface. The others keep trying until it does.
 *
 * {@snippet :
 * Rendezvous rendezvous = Rendezvous.of(rank, 4, "driver.example.org:7400", secret);
 * try (Roundhouse job = Roundhouse.start(ConfigFactory.load(), rendezvous)) {
 *   job.world().barrier().join();
 * }
 * }
 */
public final class Rendezvous {
  private final int rank;
  private final int size;
  private final List<HostAndPort> addresses;
  private final Supplier<Bootstrap> bootstrap;

  Rendezvous(int rank, int size, List<HostAndPort> addresses, Supplier<Bootstrap> bootstrap) {
    requireSize(size);
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException("A job of " + size + " ranks has no rank " + rank);
    }
    this.rank = rank;
    this.size = size;
    this.addresses = addresses;
    this.bootstrap = bootstrap;
  }

  static void requireSize(int size) {
    if (size < 1 || size > Bootstrap.MAX_RANKS) {
      throw new IllegalArgumentException(
          "A job has 1 to " + Bootstrap.MAX_RANKS + " ranks, not " + size);
    }
  }

  private static Rendezvous at(int rank, int size, HostAndPort address, byte[] phrase) {
    if (address.port() == 0) {
      throw new IllegalArgumentException("The address needs a port that all ranks know, not 0");
    }
    JobSecret secret = checked(() -> JobSecret.of(phrase, "The secret"));
    return new Rendezvous(
        rank,
        size,
        List.of(address),
        () -> Bootstraps.atRankZero(rank, size, List.of(address), secret));
  }

  /**
   * Describes a rank of the job that meets where {@link Meeting#ticket()} says. White space around
   * the ticket does no harm.
   *
   * @throws IllegalArgumentException if the ticket is damaged, or its job has no such rank
   */
  public static Rendezvous of(int rank, String ticket) {
    Ticket parsed = checked(() -> Ticket.parse(ticket));
    return new Rendezvous(rank, parsed.size(), parsed.addresses(), () -> parsed.join(rank));
  }

  /**
   * Describes a rank in text, as settings and files hold it.
   *
   * @param address rank 0's {@code host:port}, or {@code [IPv6 address]:port}
   * @param secret at least 16 bytes in UTF-8, not counting a byte-order mark and the white space
   *     around it, which are dropped
   * @throws IllegalArgumentException if an argument is out of range, malformed or too short
   */
  public static Rendezvous of(int rank, int size, String address, String secret) {
    HostAndPort parsed = checked(() -> HostAndPort.parse("the address", address));
    String text = secret.replaceFirst("^\uFEFF", "").replace("\r\n", "\n").strip();
    return at(rank, size, parsed, text.getBytes(UTF_8));
  }

  /**
   * Describes a rank.
   *
   * @param address rank 0's, which may be unresolved
   * @param secret at least 16 bytes, which all count
   * @throws IllegalArgumentException if an argument is out of range or too short
   */
  public static Rendezvous of(int rank, int size, InetSocketAddress address, byte[] secret) {
    return at(rank, size, new HostAndPort(address.getHostString(), address.getPort()), secret);
  }

  /** Names the rank, the size and the address, but not the secret. */
  @Override
  public String toString() {
    return "Rendezvous[rank " + rank + " of " + size + " at " + addresses.getFirst() + "]";
  }

  Bootstrap open() {
    return bootstrap.get();
  }

  private static <T> T checked(Supplier<T> argument) {
    try {
      return argument.get();
    } catch (TransportException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
