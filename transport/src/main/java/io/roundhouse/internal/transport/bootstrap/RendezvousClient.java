package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A rank that meets the others at a {@link RendezvousServer}. */
final class RendezvousClient implements Bootstrap {
  /** Lets the server's own timeout, which names the missing ranks, come first. */
  private static final int GRACE_MILLIS = 10_000;

  private final int rank;
  private final int size;
  private final InetSocketAddress server;
  private final JobSecret secret;

  // Unlike a plain socket, a channel's socket can be interrupted.
  private final SocketChannel channel;
  private volatile boolean closed;

  RendezvousClient(int rank, int size, InetSocketAddress server, JobSecret secret) {
    this.rank = rank;
    this.size = size;
    this.server = server;
    this.secret = secret;
    try {
      channel = SocketChannel.open();
    } catch (IOException e) {
      throw new TransportException("cannot open a socket: " + e.getMessage(), e);
    }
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
    int timeoutMillis =
        Math.clamp(TimeUnit.MILLISECONDS.convert(timeout), 0, Integer.MAX_VALUE - GRACE_MILLIS);
    String trouble = "cannot be reached";
    try (Socket socket = channel.socket()) {
      socket.connect(
          new InetSocketAddress(server.getHostString(), server.getPort()),
          timeoutMillis + GRACE_MILLIS);
      socket.setSoTimeout(timeoutMillis + GRACE_MILLIS);
      socket.setTcpNoDelay(true);
      var input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      var output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
      trouble = "hung up during the handshake, as it does if the job's secret is wrong";
      Handshake handshake = Handshake.ofCaller(secret, rank, Handshake.SERVER);
      handshake.run(input, output);
      handshake.requireSameVersion();
      trouble = "went away before the job had started";
      output.writeInt(size);
      output.writeInt(timeoutMillis);
      RendezvousWire.writeCard(output, card);
      output.flush();
      return RendezvousWire.readReply(input, size);
    } catch (SocketTimeoutException e) {
      throw failure("does not answer", e);
    } catch (IOException e) {
      throw failure(trouble, e);
    }
  }

  @Override
  public void close() {
    closed = true;
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private TransportException failure(String trouble, IOException cause) {
    if (closed || Thread.currentThread().isInterrupted()) {
      return new TransportException(
          "rank %d %s before the job had started"
              .formatted(rank, closed ? "closed" : "was interrupted"),
          cause);
    }
    return new TransportException(
        "the rendezvous server at %s:%d %s (%s)"
            .formatted(server.getHostString(), server.getPort(), trouble, cause),
        cause);
  }
}
