package mpi;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that a probe has taken, so that no other thread can receive it. */
public final class Message {
  private record Taken(io.roundhouse.Message message, Comm comm) {}

  private @Nullable Taken taken;

  /** Makes a null message. */
  public Message() {}

  public boolean isNull() {
    return taken == null;
  }

  public boolean isNoProc() {
    return taken != null && taken.message.status().source() == MPI.PROC_NULL;
  }

  public Status mProbe(int source, int tag, Comm comm) {
    return Objects.requireNonNull(probe(source, tag, comm, true));
  }

  /** Returns null if no message waits. */
  public @Nullable Status imProbe(int source, int tag, Comm comm) {
    return probe(source, tag, comm, false);
  }

  public Status mRecv(@Nullable Object buf, int count, Datatype type) {
    return imRecv(buf, count, type).waitStatus();
  }

  public Request imRecv(java.nio.@Nullable Buffer buf, int count, Datatype type) {
    return imRecv((Object) buf, count, type);
  }

  /** After an error, the message is still there. */
  public Request imRecv(@Nullable Object buf, int count, Datatype type) {
    Taken held = taken;
    if (held == null) {
      throw new MPIException(
          MPI.ERR_REQUEST, "This Message is null: mProbe or imProbe must find one first");
    }
    Request done =
        held.comm.start(() -> Receives.delivering(held.message, Region.of(buf, count, type)));
    taken = null;
    return done;
  }

  private @Nullable Status probe(int source, int tag, Comm comm, boolean mayWait) {
    io.roundhouse.Message message =
        comm.<io.roundhouse.@Nullable Message>call(
            () -> comm.receives().take(source, tag, mayWait));
    if (message == null) {
      return null;
    }
    taken = new Taken(message, comm);
    return Receives.statusOf(message);
  }
}
