package mpi;

/** What an error does: {@code MPI.ERRORS_RETURN} throws it, and the others end the job. */
public final class Errhandler {
  static final Errhandler FATAL = new Errhandler();
  static final Errhandler RETURN = new Errhandler();

  /** A communicator's first handler. It throws, which is fatal unless the program catches that. */
  static final Errhandler INITIAL = new Errhandler();

  Errhandler() {}
}
