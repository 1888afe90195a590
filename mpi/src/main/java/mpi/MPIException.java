package mpi;

import org.jspecify.annotations.Nullable;

/** A call has failed. It is unchecked, as in MPJ Express, so programs may declare it or not. */
public class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MPIException() {
    this(MPI.ERR_OTHER, null, null);
  }

  public MPIException(String message) {
    this(MPI.ERR_OTHER, message, null);
  }

  public MPIException(Throwable cause) {
    this(MPI.ERR_OTHER, String.valueOf(cause), cause);
  }

  MPIException(int errorClass, String message) {
    this(errorClass, message, null);
  }

  MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  /** Returns the same as {@link #getErrorClass}. */
  public int getErrorCode() {
    return errorClass;
  }

  /** Returns one of the constants {@code MPI.ERR_…}. */
  public int getErrorClass() {
    return errorClass;
  }
}
