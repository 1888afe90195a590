package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Deadline;
import io.roundhouse.internal.transport.meeting.Gathering;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;

/** Requests to a PMI-1 launcher, each answered before the next. One thread at a time makes them. */
final class PmiConnection {
  /** Slurm takes a request from a single read of 1024 bytes. This leaves room for the newline. */
  static final int MAX_REQUEST_CHARACTERS = 1022;

  private static final int MAX_REPLY_CHARACTERS = 8192;
  private static final Duration FINALIZE = Duration.ofSeconds(10);

  /** How soon an interrupt or {@link #close} is noticed. */
  private static final int SLICE_MILLIS = 50;

  private final int rank;
  private final InheritedSocket socket;
  private final StringBuilder received = new StringBuilder();
  private final AtomicBoolean owesFinalize = new AtomicBoolean();
  private volatile boolean closed;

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

  /**
   * For a rank that has started. One that failed to does not finalize: its exit then tells mpiexec
   * to end the others, who would wait for it.
   */
  void finalizeOnClose() {
    owesFinalize.set(true);
  }

  /** Fails the request that waits, and all later ones. Any thread may call it. */
  void close() {
    if (owesFinalize.getAndSet(false)) {
      sayGoodbye();
    }
    closed = true;
  }

  private void sayGoodbye() {
    boolean interrupted = Thread.interrupted();
    try {
      ask("finalize", "finalize_ack", Deadline.after(FINALIZE));
    } catch (TransportException e) {
      Logging.of(PmiConnection.class)
          .warn("rank {} cannot tell its launcher that it has finished: {}", rank, e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <T> T slice(IntFunction<T> transfer, String awaited, Deadline deadline) {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw new TransportException(Gathering.abandonedBy(rank, closed));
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
