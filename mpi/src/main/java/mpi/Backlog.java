package mpi;

import io.roundhouse.RankFailedException;
import io.roundhouse.RoundhouseException;
import java.util.ArrayDeque;

/** The sends that go on from copies, after their calls have returned. */
final class Backlog {

  private static final long MOST_BYTES = 64 << 20;

  /** Roughly what a waiting send takes besides its data. */
  private static final int OVERHEAD_BYTES = 512;

  private record Send(io.roundhouse.Request<Void> request, long bytes) {}

  private final ArrayDeque<Send> sends = new ArrayDeque<>();
  private long bytes;
  private boolean warned;

  /** Returns false if there is no room, so that the caller has to wait for the send itself. */
  boolean adopt(io.roundhouse.Request<Void> request, long length, boolean pastLimit) {
    if (!request.isDone()) {
      return add(new Send(request, length + OVERHEAD_BYTES), pastLimit);
    }
    try {
      request.join();
    } catch (RankFailedException gone) {
      // Programs send last messages that nobody receives, and its receiver may have finished first.
      warn(gone);
    }
    return true;
  }

  private synchronized boolean add(Send send, boolean pastLimit) {
    while (!sends.isEmpty() && dropIfEnded(sends.getFirst())) {
      sends.removeFirst();
    }
    if (!pastLimit && bytes + send.bytes > MOST_BYTES) {
      sends.removeIf(this::dropIfEnded);
      if (bytes + send.bytes > MOST_BYTES) {
        return false;
      }
    }
    sends.addLast(send);
    bytes += send.bytes;
    return true;
  }

  private boolean dropIfEnded(Send send) {
    if (!send.request.isDone()) {
      return false;
    }
    bytes -= send.bytes;
    try {
      send.request.join();
    } catch (RoundhouseException e) {
      warn(e);
    }
    return true;
  }

  private synchronized void warn(RoundhouseException failure) {
    if (!warned) {
      warned = true;
      System.getLogger(Backlog.class.getName())
          .log(
              System.Logger.Level.WARNING,
              "A buffered message was not delivered, and others may not be: "
                  + failure.getMessage());
    }
  }
}
