package mpi;

import io.roundhouse.WaitInterruptedException;
import java.util.function.Supplier;

/**
 * MPI's calls cannot be interrupted, since their operations would go on in the program's buffers.
 */
final class Waiting {
  private Waiting() {}

  static <T> T join(io.roundhouse.Request<T> request) {
    try {
      return request.join();
    } catch (WaitInterruptedException e) {
      return despiteInterrupts(request::join);
    }
  }

  /** For a wait that is harmless to repeat. The thread's interrupt is kept for later. */
  static <T> T despiteInterrupts(Supplier<T> wait) {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return wait.get();
        } catch (WaitInterruptedException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
