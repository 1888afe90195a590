package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.auth.Handshake;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rendezvous server among addresses of which some lead nowhere, or to something else.
 * Each address gets a thread, a little after the one before. The first proof of the secret wins.
 */
public final class RendezvousDialler {
  /** Who runs the server. */
  public enum Host {
    /** It listened before any rank started, so a refusal is final. */
    LAUNCHER,
    /** It may come later than this rank, and so may its name. */
    RANK_ZERO
  }

  private static final Duration STAGGER = Duration.ofMillis(100);
  private static final Duration RETRY = Duration.ofMillis(200);
  private static final int CONNECT_MILLIS = 5_000;

  /** A server hangs up on a rank that stalls or is crowded out, so one hang-up proves nothing. */
  private static final int MAX_HANG_UPS = 3;

  private final int rank;
  private final JobSecret secret;
  private final List<HostAndPort> addresses;
  private final Host host;

  // Guarded by this.
  private final Map<HostAndPort, String> troubles = new LinkedHashMap<>();
  private @Nullable RendezvousConnection winner;
  private int givenUp;
  private boolean over;

  RendezvousDialler(int rank, JobSecret secret, List<HostAndPort> addresses, Host host) {
    this.rank = rank;
    this.secret = secret;
    this.addresses = addresses;
    this.host = host;
    addresses.forEach(address -> troubles.put(address, "no answer"));
  }

  /** Returns the first connection on which the server has proved itself. Call it only once. */
  synchronized RendezvousConnection dial(Deadline deadline) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (HostAndPort address : addresses) {
      Duration delay = STAGGER.multipliedBy(threads.size());
      threads.add(
          Thread.ofPlatform().daemon().name("roundhouse-dial").start(() -> pursue(address, delay)));
    }
    try {
      while (!over && givenUp < addresses.size() && deadline.leftNanos() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline.leftNanos());
      }
    } catch (InterruptedException e) {
      if (winner != null) {
        RendezvousConnection.hangUp(winner.socket());
      }
      throw e;
    } finally {
      over = true;
      threads.forEach(Thread::interrupt);
    }
    if (winner == null) {
      throw failure(deadline);
    }
    return winner;
  }

  /** Makes {@link #dial} fail, unless it has already won. */
  synchronized void cancel() {
    over = true;
    notifyAll();
  }

  private void pursue(HostAndPort address, Duration delay) {
    try {
      Thread.sleep(delay);
      int hangUps = 0;
      while (hangUps < MAX_HANG_UPS) {
        try {
          if (offer(connect(address), address)) {
            return;
          }
          hangUps++;
        } catch (SocketTimeoutException e) {
          note(address, "no answer");
        } catch (IOException e) {
          note(address, e instanceof UnknownHostException ? "unknown host" : "" + e.getMessage());
          if (host == Host.LAUNCHER) {
            break;
          }
        }
        Thread.sleep(RETRY);
      }
      giveUp();
    } catch (InterruptedException dialIsOver) {
      Thread.currentThread().interrupt();
    }
  }

  private static Socket connect(HostAndPort address) throws IOException {
    IOException last = new UnknownHostException(address.host());
    for (InetAddress candidate : InetAddress.getAllByName(address.host())) {
      // Unlike a plain socket, a channel's socket can be interrupted on any thread.
      Socket socket = SocketChannel.open().socket();
      try {
        socket.connect(new InetSocketAddress(candidate, address.port()), CONNECT_MILLIS);
        return socket;
      } catch (IOException e) {
        RendezvousConnection.hangUp(socket);
        last = e;
      }
    }
    throw last;
  }

  /** Returns whether the other end proved to be the server. */
  private boolean offer(Socket socket, HostAndPort address) {
    try {
      Handshake handshake = Handshake.ofCaller(secret, rank, Handshake.SERVER);
      win(RendezvousConnection.prove(socket, handshake));
      return true;
    } catch (SocketTimeoutException e) {
      note(address, "connected, but no answer");
    } catch (IOException | TransportException e) {
      note(
          address,
          "the handshake failed, as it does if the job's secret is wrong or another job listens there");
    }
    RendezvousConnection.hangUp(socket);
    return false;
  }

  private synchronized void win(RendezvousConnection connection) {
    if (over) {
      RendezvousConnection.hangUp(connection.socket());
    } else {
      winner = connection;
      cancel();
    }
  }

  private synchronized void note(HostAndPort address, String trouble) {
    troubles.put(address, trouble);
  }

  private synchronized void giveUp() {
    givenUp++;
    notifyAll();
  }

  private TransportException failure(Deadline deadline) {
    return new TransportException(
        "rank %d did not reach %s%s; it tried %s"
            .formatted(
                rank,
                host == Host.LAUNCHER ? "the rendezvous server" : "rank 0",
                givenUp < addresses.size() ? " within " + deadline.seconds() : "",
                troubles.entrySet().stream()
                    .map(tried -> tried.getKey() + " (" + tried.getValue() + ")")
                    .collect(Collectors.joining(", "))));
  }
}
