package mpi;

import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.Communicator;
import io.roundhouse.ElementType;
import io.roundhouse.RankFailedException;
import io.roundhouse.TruncatedMessageException;
import java.util.Objects;

/** The checks that give an error its class. */
final class Errors {
  /**
   * The type of the length that goes before some broadcasts and scatters. No program's call has it.
   */
  static final ElementType LENGTH_TYPE = ElementType.FLOAT16;

  private Errors() {}

  static void requireRank(Communicator communicator, int errorClass, String role, int rank) {
    if (rank < 0 || rank >= communicator.size()) {
      throw new MPIException(
          errorClass,
          "The %s rank is %d, but the communicator has the ranks 0 to %d"
              .formatted(role, rank, communicator.size() - 1));
    }
  }

  static void requireTag(int tag) {
    if (tag < 0) {
      throw new MPIException(MPI.ERR_TAG, "A tag must be 0 or more, not " + tag);
    }
  }

  static MPIException translate(RuntimeException failure) {
    if (failure instanceof MPIException ours) {
      return ours;
    }
    String message =
        Objects.requireNonNullElse(failure.getMessage(), failure.toString())
            .replace("broadcast(4 " + LENGTH_TYPE, "broadcast(BYTE, CHAR or PACKED")
            .replace("scatter(4 " + LENGTH_TYPE, "scatter(blocking");
    int errorClass =
        switch (failure) {
          case TruncatedMessageException _ -> MPI.ERR_TRUNCATE;
          case CollectiveMismatchException _ -> MPI.ERR_NOT_SAME;
          case RankFailedException _ -> MPI.ERR_PROC_ABORTED;
          case IllegalArgumentException _, NullPointerException _ -> MPI.ERR_ARG;
          default -> message.contains("the buffer's type is") ? MPI.ERR_TYPE : MPI.ERR_OTHER;
        };
    return new MPIException(errorClass, message, failure);
  }
}
