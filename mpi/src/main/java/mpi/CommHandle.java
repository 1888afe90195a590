package mpi;

import io.roundhouse.Communicator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a {@link Comm} holds. Its calls are in the classes between this one and that, by subject.
 */
abstract class CommHandle {
  private static final Logger LOG = LoggerFactory.getLogger(Comm.class);

  private record Bound(Communicator communicator, Sends sends, Receives receives) {}

  final Attributes attributes = new Attributes();

  volatile Errhandler handler = Errhandler.INITIAL;

  private volatile @Nullable Bound bound;
  private volatile io.roundhouse.@Nullable Request<Communicator> coming;

  /**
   * Returns the Roundhouse communicator behind this one. The two have the same ranks, tags and
   * order of collectives, so a program can move over one call at a time.
   */
  public Communicator communicator() {
    return bound().communicator;
  }

  /** Whether it has been freed, or was made for a rank that is no member. */
  public boolean isNull() {
    return bound == null && coming == null;
  }

  final boolean isPredefined() {
    return equals(Environment.WORLD) || equals(Environment.SELF);
  }

  final void bind(Communicator communicator) {
    bound = new Bound(communicator, new Sends(communicator), new Receives(communicator));
  }

  final void bindLater(io.roundhouse.Request<Communicator> made) {
    coming = made;
  }

  final void unbind() {
    bound = null;
    coming = null;
  }

  final Sends sends() {
    return bound().sends;
  }

  final Receives receives() {
    return bound().receives;
  }

  final Movements movements() {
    return new Movements(communicator());
  }

  final int size() {
    return communicator().size();
  }

  final int rank() {
    return communicator().rank();
  }

  final Request start(Supplier<Pending<?>> operation) {
    return new Request(this, call(operation));
  }

  final <T extends @Nullable Object> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  final void run(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Returns what to throw, unless the error handler ends the job. */
  final MPIException failure(RuntimeException cause) {
    MPIException error =
        Environment.hasFinished()
            ? new MPIException(MPI.ERR_OTHER, Environment.whyUnusable(), cause)
            : Errors.translate(cause);
    if (!handler.equals(Errhandler.INITIAL) && !handler.equals(Errhandler.RETURN)) {
      abortFor(error);
    }
    return error;
  }

  static void abortFor(MPIException error) {
    LOG.error("The communicator's error handler ends the job", error);
    Environment.abort(Math.max(1, error.getErrorClass()));
  }

  private Bound bound() {
    Bound current = bound;
    return current != null ? current : awaitBound();
  }

  private synchronized Bound awaitBound() {
    if (bound == null && coming != null) {
      bind(Waiting.join(coming));
    }
    if (bound == null) {
      throw new MPIException(
          MPI.ERR_COMM,
          isPredefined()
              ? Environment.whyUnusable()
              : "The communicator is null, or has been freed");
    }
    return bound;
  }
}
