package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A rank that meets the others at a {@link RendezvousServer}, over one connection. */
public final class RendezvousClient implements Bootstrap {
  /** Lets the server's own timeout, which names the missing ranks, come first. */
  private static final int GRACE_MILLIS = 10_000;

  /** A server that is known to be up gets this long, however short the timeout. */
  private static final Duration LEAST_DIAL = Duration.ofSeconds(5);

  private final int rank;
  private final int size;
  private final JobSecret secret;
  private final RendezvousDialler.Host host;
  private final RendezvousDialler dialler;

  private volatile @Nullable RendezvousConnection connection;
  private volatile boolean closed;

  public RendezvousClient(
      int rank, int size, JobSecret secret, List<HostAndPort> server, RendezvousDialler.Host host) {
    this.rank = rank;
    this.size = size;
    this.secret = secret;
    this.host = host;
    dialler = new RendezvousDialler(rank, secret, server, host);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public JobSecret secret() {
    return secret;
  }

  @Override
  public List<byte[]> allgather(byte[] card, Duration timeout) {
    Gathering.requireCardFits(card.length);
    Deadline deadline = Deadline.after(timeout);
    RendezvousConnection server = connect(deadline);
    try {
      server.handshake().requireSameVersion();
      long leftMillis = TimeUnit.NANOSECONDS.toMillis(deadline.leftNanos());
      server.socket().setSoTimeout(Math.clamp(leftMillis + GRACE_MILLIS, 1, Integer.MAX_VALUE));
      RendezvousWire.writeRequest(server.output(), size, deadline, card);
      server.output().flush();
      return RendezvousWire.readReply(server.input(), size);
    } catch (IOException e) {
      String trouble =
          e instanceof SocketTimeoutException
              ? "does not answer"
              : "went away before the job had started";
      throw failure(
          "the rendezvous server at %s:%d %s (%s)"
              .formatted(
                  server.socket().getInetAddress().getHostAddress(),
                  server.socket().getPort(),
                  trouble,
                  e),
          e);
    }
  }

  /** Frees the server's socket and thread. */
  @Override
  public void onJobStarted() {
    close();
  }

  @Override
  public void close() {
    closed = true;
    dialler.cancel();
    RendezvousConnection server = connection;
    if (server != null) {
      RendezvousConnection.hangUp(server.socket());
    }
  }

  private RendezvousConnection connect(Deadline deadline) {
    RendezvousConnection server = connection;
    if (server != null) {
      return server;
    }
    boolean extend =
        host == RendezvousDialler.Host.LAUNCHER && deadline.timeout().compareTo(LEAST_DIAL) < 0;
    try {
      server = dialler.dial(extend ? Deadline.after(LEAST_DIAL) : deadline);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TransportException(Gathering.abandonedBy(rank, closed), e);
    } catch (TransportException e) {
      throw closed ? new TransportException(Gathering.abandonedBy(rank, closed), e) : e;
    }
    connection = server;
    if (closed) {
      RendezvousConnection.hangUp(server.socket());
    }
    return server;
  }

  private TransportException failure(String trouble, Exception cause) {
    return new TransportException(
        closed || Thread.currentThread().isInterrupted()
            ? Gathering.abandonedBy(rank, closed)
            : trouble,
        cause);
  }
}
