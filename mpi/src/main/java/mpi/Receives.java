package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.CancelledException;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Message;
import io.roundhouse.Preview;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator's receives and probes. */
final class Receives {
  private final Communicator communicator;

  Receives(Communicator communicator) {
    this.communicator = communicator;
  }

  void check(int source, int tag) {
    if (source != MPI.PROC_NULL && source != MPI.ANY_SOURCE) {
      Errors.requireRank(communicator, MPI.ERR_RANK, "source", source);
    }
    if (tag != MPI.ANY_TAG) {
      Errors.requireTag(tag);
    }
  }

  Pending<?> start(Region into, int source, int tag) {
    return start(into, into.holdsObjects() ? null : into.view(), source, tag);
  }

  /** As in MPJ Express, the buffer is filled only by the call that finds the receive complete. */
  Pending<?> startAside(Region into, int source, int tag) {
    return start(into, null, source, tag);
  }

  private Pending<?> start(Region into, @Nullable Buffer view, int source, int tag) {
    check(source, tag);

    if (into.holdsObjects()) {
      return new Pending<>(communicator.receive(source, tag), message -> deliver(message, into));
    }
    Basic kind = into.kind();
    if (view != null) {
      return new Pending<>(
          communicator.receive(view, source, tag), status -> new Status(status, kind.wire));
    }
    Object copy = kind.newArray(into.bytes());
    return new Pending<>(
        communicator.receive(kind.wrap(copy), source, tag),
        status -> {
          into.unpack(copy, 0, status.count() * kind.bytes);
          return new Status(status, kind.wire);
        });
  }

  /** Null if it would have to wait and may not. */
  @Nullable Status probe(int source, int tag, boolean mayWait) {
    check(source, tag);
    Preview found =
        mayWait ? Waiting.join(communicator.preview(source, tag)) : look(source, tag).orElse(null);
    return found == null ? null : new Status(found.status(), found.type());
  }

  /** Takes a message of any length. Null if it would have to wait and may not. */
  @Nullable Message take(int source, int tag, boolean mayWait) {
    check(source, tag);
    return mayWait ? Waiting.join(communicator.receive(source, tag)) : tryTake(source, tag);
  }

  static Status statusOf(Message message) {
    return new Status(message.status(), message.data().type());
  }

  static Pending<?> delivering(Message message, Region into) {
    Status status = deliver(message, into);
    return new Pending<>(Pending.DONE.request(), _ -> status);
  }

  private static Status deliver(Message message, Region into) {
    io.roundhouse.Status sent = message.status();
    ElementType type = message.data().type();
    long bytes = sent.count() * type.bytes();
    if (sent.source() == MPI.PROC_NULL) {
      return statusOf(message);
    }
    // Packed data arrives as bytes.
    boolean untyped =
        into.kind() == Basic.PACKED || (type == ElementType.BYTE && into.kind().isAligned(bytes));
    if (bytes > 0 && type != into.kind().wire && !untyped) {
      throw new MPIException(
          MPI.ERR_TYPE, "The message is " + message + ", but the receive's type is " + into.type);
    }
    if (into.holdsObjects()) {
      Status status = statusOf(message);
      status.count = status.numEls = (int) Encoding.decodeInto(into, message.bytes());
      return status;
    }
    if (bytes > into.bytes()) {
      throw new MPIException(
          MPI.ERR_TRUNCATE,
          "The message is " + message + ", but the receive's count is " + into.count);
    }
    into.unpack(message.data().segment(), 0, bytes);
    return new Status(sent, type);
  }

  private Optional<Preview> look(int source, int tag) {
    return Waiting.despiteInterrupts(() -> communicator.tryPreview(source, tag));
  }

  private @Nullable Message tryTake(int source, int tag) {
    if (look(source, tag).isEmpty()) {
      return null;
    }
    io.roundhouse.Request<Message> arrival = communicator.receive(source, tag);
    // This has an effect only if another thread has taken the message first.
    arrival.cancel();
    try {
      return Waiting.join(arrival);
    } catch (CancelledException e) {
      return null;
    }
  }
}
