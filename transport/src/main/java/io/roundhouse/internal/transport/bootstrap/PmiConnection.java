package io.roundhouse.internal.transport.bootstrap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Requests to a PMI-1 launcher, each answered before the next. One thread at a time makes them. */
final class PmiConnection {
  /** Slurm takes a request from a single read of 1024 bytes. This leaves room for the newline. */
  static final int MAX_REQUEST_CHARACTERS = 1022;

  private static final int MAX_REPLY_CHARACTERS = 8192;

  /** How soon an interrupt or {@link #cancel} is noticed. */
  private static final int SLICE_MILLIS = 50;

  private final int rank;
  private final InheritedSocket socket;
  private final StringBuilder received = new StringBuilder();
  private volatile boolean cancelled;

  PmiConnection(int rank, InheritedSocket socket) {
    this.rank = rank;
    this.socket = socket;
  }

  PmiReply ask(String request, String replyCommand, Deadline deadline) {
    byte[] unsent = ("cmd=" + request + "\n").getBytes(ISO_8859_1);
    while (unsent.length > 0) {
      byte[] bytes = unsent;
      int sent = slice(millis -> socket.send(bytes, millis), replyCommand, deadline);
      unsent = Arrays.copyOfRange(unsent, sent, unsent.length);
    }
    while (received.indexOf("\n") < 0) {
      if (received.length() > MAX_REPLY_CHARACTERS) {
        throw new TransportException(
            "the launcher's PMI reply has no end within " + MAX_REPLY_CHARACTERS + " bytes");
      }
      received.append(new String(slice(socket::receive, replyCommand, deadline), ISO_8859_1));
    }
    String line = received.substring(0, received.indexOf("\n"));
    received.delete(0, line.length() + 1);
    return PmiReply.parse(line, replyCommand);
  }

  /** Fails the request that waits, and all later ones. Any thread may call it. */
  void cancel() {
    cancelled = true;
  }

  private <T> T slice(IntFunction<T> transfer, String awaited, Deadline deadline) {
    if (cancelled || Thread.currentThread().isInterrupted()) {
      throw new TransportException(
          "rank %d %s before the job had started"
              .formatted(rank, cancelled ? "closed" : "was interrupted"));
    }
    if (deadline.leftNanos() <= 0) {
      throw new TransportException(
          awaited.equals("barrier_out")
              ? "some ranks did not join the job within %s (PMI does not tell rank %d which)"
                  .formatted(deadline.seconds(), rank)
              : "the launcher did not send PMI's %s within %s"
                  .formatted(awaited, deadline.seconds()));
    }
    try {
      return transfer.apply(SLICE_MILLIS);
    } catch (TransportException e) {
      throw new TransportException(
          "rank %d cannot talk to its launcher on PMI_FD=%d: %s"
              .formatted(rank, socket.descriptor(), e.getMessage()),
          e);
    }
  }
}
