package mpi;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started again each time that it has completed. */
public final class Prequest extends Request {
  private final Comm comm;
  private @Nullable Supplier<Pending<?>> operation;

  Prequest(Comm comm, Supplier<Pending<?>> operation) {
    super(comm, null);
    this.comm = comm;
    this.operation = operation;
  }

  public void start() {
    activate(
        comm.call(
            () -> {
              if (operation == null || pending() != null) {
                throw new MPIException(
                    MPI.ERR_REQUEST,
                    "The request "
                        + (operation == null
                            ? "has been freed"
                            : "is still active: wait for it first"));
              }
              return operation.get();
            }));
  }

  public static void startAll(Prequest[] requests) {
    Arrays.stream(requests).forEach(Prequest::start);
  }

  public void Start() {
    start();
  }

  public static void Startall(Prequest[] requests) {
    startAll(requests);
  }

  @Override
  public void free() {
    super.free();
    operation = null;
  }

  @Override
  public boolean isNull() {
    return operation == null;
  }
}
