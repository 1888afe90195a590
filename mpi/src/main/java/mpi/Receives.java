package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.CancelledException;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.Message;
import io.roundhouse.Preview;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A communicator's receives and probes. */
final class Receives {
  private final Communicator communicator;

  /**
   * A probe cannot see how many objects a message has. A program that asks gets the message, and
   * its sender's earlier ones, taken in here. They come before all that Roundhouse still holds.
   */
  private final List<Message> early = new ArrayList<>(0);

  private volatile boolean anyEarly;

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
    check(source, tag);
    Message taken = anyEarly ? findEarly(source, tag, true) : null;
    if (taken != null) {
      return delivering(taken, into);
    }
    if (into.holdsObjects()) {
      return new Pending<>(communicator.receive(source, tag), message -> deliver(message, into));
    }
    Basic kind = into.kind();
    Buffer view = into.view();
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
    Message taken = anyEarly ? findEarly(source, tag, false) : null;
    Preview found =
        taken != null
            ? new Preview(taken.status(), taken.data().type())
            : mayWait
                ? Waiting.join(communicator.preview(source, tag))
                : look(source, tag).orElse(null);
    return found == null
        ? null
        : new Status(found.status(), found.type()).countingObjects(() -> countObjects(found));
  }

  /** Takes a message of any length. Null if it would have to wait and may not. */
  @Nullable Message take(int source, int tag, boolean mayWait) {
    check(source, tag);
    Message taken = anyEarly ? findEarly(source, tag, true) : null;
    return taken != null
        ? taken
        : mayWait ? Waiting.join(communicator.receive(source, tag)) : tryTake(source, tag);
  }

  static Status statusOf(Message message) {
    return new Status(message.status(), message.data().type())
        .countingObjects(() -> countObjects(message));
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
      return new Status(sent.source(), sent.tag(), Encoding.decodeInto(into, message.bytes()), 1);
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

  private synchronized int countObjects(Preview probed) {
    int source = probed.status().source();
    int tag = probed.status().tag();
    if (source == MPI.PROC_NULL) {
      return 0;
    }
    while (findEarly(source, tag, false) == null && look(source, tag).isPresent()) {
      Optional.ofNullable(tryTake(source, MPI.ANY_TAG)).ifPresent(early::add);
      anyEarly = !early.isEmpty();
    }
    Message message = findEarly(source, tag, false);
    return message != null && message.status().equals(probed.status())
        ? countObjects(message)
        : MPI.UNDEFINED;
  }

  private static int countObjects(Message message) {
    return message.data().type() == ElementType.BYTE
        ? Encoding.countObjects(message.bytes())
        : MPI.UNDEFINED;
  }

  private synchronized @Nullable Message findEarly(int source, int tag, boolean takeIt) {
    for (int i = 0; i < early.size(); i++) {
      io.roundhouse.Status status = early.get(i).status();
      if ((source == MPI.ANY_SOURCE || source == status.source())
          && (tag == MPI.ANY_TAG || tag == status.tag())) {
        Message found = takeIt ? early.remove(i) : early.get(i);
        anyEarly = !early.isEmpty();
        return found;
      }
    }
    return null;
  }
}
