package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;

/** A communicator's sends. */
final class Sends {
  /** MPJ Express sends this much without waiting for the receive, and programs rely on it. */
  private static final int MOST_BUFFERED_BYTES = 128 << 10;

  enum Mode {
    /** From a copy and without waiting, unless the message is large. */
    STANDARD,
    /** From the program's buffer. */
    DIRECT,
    /** Like {@link #STANDARD}, but from a copy at any size, as MPJ's non-blocking sends are. */
    COPIED,
    BUFFERED,
    SYNCHRONOUS,
    COPIED_SYNCHRONOUS
  }

  private final Communicator communicator;
  private final Backlog backlog = new Backlog();

  Sends(Communicator communicator) {
    this.communicator = communicator;
  }

  void check(int destination, int tag) {
    if (destination != MPI.PROC_NULL) {
      Errors.requireRank(communicator, MPI.ERR_RANK, "destination", destination);
    }
    Errors.requireTag(tag);
  }

  Pending<?> start(Region data, int destination, int tag, Mode mode) {
    check(destination, tag);
    byte[] objects = data.holdsObjects() ? ObjectMessage.of(data) : null;
    long bytes = objects != null ? objects.length : data.bytes();
    boolean buffered =
        mode == Mode.BUFFERED
            || ((mode == Mode.STANDARD || mode == Mode.COPIED) && bytes <= MOST_BUFFERED_BYTES);
    boolean copied = buffered || mode == Mode.COPIED || mode == Mode.COPIED_SYNCHRONOUS;
    Buffer payload = objects != null ? Buffer.of(objects) : copied ? data.copy() : data.readable();
    if (mode == Mode.SYNCHRONOUS || mode == Mode.COPIED_SYNCHRONOUS) {
      return Pending.of(communicator.sendSynchronous(payload, destination, tag));
    }
    io.roundhouse.Request<Void> sent = communicator.send(payload, destination, tag);
    return buffered && backlog.adopt(sent, bytes, mode == Mode.BUFFERED)
        ? Pending.DONE
        : Pending.of(sent);
  }
}
