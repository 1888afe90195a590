package mpi;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls on several requests. An element that is null, or a null request, is passed over. */
abstract class RequestArrays {
  public static void waitAll(@Nullable Request[] requests) {
    waitAllStatus(requests);
  }

  /** If some fail, it still waits for the others, and then throws the first failure. */
  public static Status[] waitAllStatus(@Nullable Request[] requests) {
    return complete(requests, IntStream.range(0, requests.length).toArray());
  }

  public static boolean testAll(@Nullable Request[] requests) {
    return testAllStatus(requests) != null;
  }

  /** Returns null, and changes no request, unless all are complete. */
  public static Status @Nullable [] testAllStatus(@Nullable Request[] requests) {
    return active(requests).anyMatch(index -> at(requests, index).isRunning())
        ? null
        : waitAllStatus(requests);
  }

  /** Returns {@code MPI.UNDEFINED} if none is active. */
  public static int waitAny(@Nullable Request[] requests) {
    return waitAnyStatus(requests).index;
  }

  public static Status waitAnyStatus(@Nullable Request[] requests) {
    int[] active = active(requests).toArray();
    if (active.length == 0) {
      return new Status();
    }
    return complete(requests, new int[] {awaitFirst(requests, active)})[0];
  }

  /** Returns {@code MPI.UNDEFINED} if none is complete or none is active. */
  public static int testAny(@Nullable Request[] requests) {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.index;
  }

  /** Returns null if some are active and none is complete. */
  public static @Nullable Status testAnyStatus(@Nullable Request[] requests) {
    return active(requests).findAny().isEmpty() || ended(requests).length > 0
        ? waitAnyStatus(requests)
        : null;
  }

  /** Returns null if none is active. */
  public static int @Nullable [] waitSome(@Nullable Request[] requests) {
    return indices(waitSomeStatus(requests));
  }

  /** Returns null if none is active. */
  public static Status @Nullable [] waitSomeStatus(@Nullable Request[] requests) {
    int[] active = active(requests).toArray();
    if (active.length > 0) {
      awaitFirst(requests, active);
    }
    return testSomeStatus(requests);
  }

  /** Returns null if none is active. */
  public static int @Nullable [] testSome(@Nullable Request[] requests) {
    return indices(testSomeStatus(requests));
  }

  /** Returns null if none is active. */
  public static Status @Nullable [] testSomeStatus(@Nullable Request[] requests) {
    return active(requests).findAny().isEmpty() ? null : complete(requests, ended(requests));
  }

  public static Status[] Waitall(@Nullable Request[] requests) {
    return waitAllStatus(requests);
  }

  public static Status @Nullable [] Testall(@Nullable Request[] requests) {
    return testAllStatus(requests);
  }

  public static Status Waitany(@Nullable Request[] requests) {
    return waitAnyStatus(requests);
  }

  /** Returns null if none is complete, also if none is active. */
  public static @Nullable Status Testany(@Nullable Request[] requests) {
    return ended(requests).length == 0 ? null : waitAnyStatus(requests);
  }

  public static Status @Nullable [] Waitsome(@Nullable Request[] requests) {
    return waitSomeStatus(requests);
  }

  public static Status[] Testsome(@Nullable Request[] requests) {
    return complete(requests, ended(requests));
  }

  private static Status[] complete(@Nullable Request[] requests, int[] indices) {
    Status[] statuses = new Status[indices.length];
    MPIException first = null;
    for (int i = 0; i < indices.length; i++) {
      try {
        statuses[i] = at(requests, indices[i]).waitStatus();
        statuses[i].index = indices[i];
      } catch (MPIException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
    return statuses;
  }

  private static int awaitFirst(@Nullable Request[] requests, int[] active) {
    return active[
        Waiting.join(
            io.roundhouse.Request.any(
                Arrays.stream(active)
                    .mapToObj(
                        index -> Objects.requireNonNull(at(requests, index).pending()).request())
                    .toList()))];
  }

  private static IntStream active(@Nullable Request[] requests) {
    return IntStream.range(0, requests.length)
        .filter(index -> at(requests, index).pending() != null);
  }

  private static int[] ended(@Nullable Request[] requests) {
    return active(requests).filter(index -> !at(requests, index).isRunning()).toArray();
  }

  private static Request at(@Nullable Request[] requests, int index) {
    return Objects.requireNonNullElse(requests[index], MPI.REQUEST_NULL);
  }

  private static int @Nullable [] indices(Status @Nullable [] statuses) {
    return statuses == null ? null : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
  }
}
