package mpi;

import io.roundhouse.CancelledException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An operation that has started.
 *
 * @param finish the rest of its work, which the thread that waits for it does
 */
record Pending<T>(io.roundhouse.Request<T> request, Function<T, Status> finish) {
  static final Pending<Void> DONE = of(io.roundhouse.Request.all(List.of()));

  static <T> Pending<T> of(io.roundhouse.Request<T> request) {
    return new Pending<>(request, _ -> new Status());
  }

  static <T> Pending<T> then(io.roundhouse.Request<T> request, Consumer<T> action) {
    return new Pending<>(
        request,
        result -> {
          action.accept(result);
          return new Status();
        });
  }

  Status await() {
    try {
      return finish.apply(Waiting.join(request));
    } catch (CancelledException e) {
      Status cancelled = new Status();
      cancelled.setCancelled(true);
      return cancelled;
    }
  }

  /** For an operation that nobody will wait for. */
  void finishAlone() {
    var _ = request.thenApply(finish);
  }
}
