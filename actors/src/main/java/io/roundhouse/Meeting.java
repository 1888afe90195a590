package io.roundhouse;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import java.net.InetAddress;
import java.util.function.Supplier;

/**
 * A place where the ranks of a job meet, on a port that nobody has to choose in advance. Its ticket
 * tells the other ranks where that is. Send it to them in whatever way the ranks already share,
 * such as a framework's broadcast.
 *
 * {@snippet :
 * // On rank 0:
 * try (Meeting meeting = Meeting.open(size)) {
 *   publish(meeting.ticket());
 *   job = Roundhouse.start(config, meeting.rendezvous());
 * }
 * // On the others:
 * job = Roundhouse.start(config, Rendezvous.of(rank, ticket));
 * }
 *
 * <p>A process that is not a rank, such as a driver, may also hold the meeting. Then all ranks use
 * the ticket. A meeting serves one job.
 */
public final class Meeting implements AutoCloseable {
  private final RendezvousServer server;

  private Meeting(int size, Supplier<RendezvousServer> servers) {
    Rendezvous.requireSize(size);
    try {
      server = servers.get();
    } catch (TransportException e) {
      throw new RoundhouseException("The meeting cannot open: " + e.getMessage(), e);
    }
  }

  /**
   * Waits for a job with this number of ranks, on a free port of all this host's interfaces.
   *
   * @throws RoundhouseException if it cannot listen
   */
  public static Meeting open(int size) {
    return new Meeting(size, () -> RendezvousServer.onAllInterfaces(size, JobSecret.generate()));
  }

  /** As {@link #open(int)}, but listens on only one address of this host. */
  public static Meeting open(int size, InetAddress address) {
    return address.isAnyLocalAddress()
        ? open(size)
        : new Meeting(size, () -> RendezvousServer.on(address, size, JobSecret.generate()));
  }

  /**
   * Returns one line of text with the job's size, this meeting's addresses and a fresh secret.
   * Whoever has it can join the job, so keep it out of logs.
   */
  public String ticket() {
    return server.ticket().text();
  }

  /**
   * Returns the rendezvous that makes this process rank 0. Pass it to {@link
   * Roundhouse#start(Config, Rendezvous)}.
   */
  public Rendezvous rendezvous() {
    return new Rendezvous(0, server.ticket().size(), server.ticket().addresses(), server::joinHere);
  }

  /**
   * Stops listening. A job that has started goes on, and ranks that still wait for the start fail.
   */
  @Override
  public void close() {
    server.close();
  }
}
