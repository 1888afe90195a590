package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.Series;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Plan;
import org.jspecify.annotations.Nullable;

/**
 * A collective that is prepared once and started many times, like MPI's persistent collectives. Get
 * one from {@link Communicator#persistent}. A run matches only the runs of the same plan on the
 * other ranks, so ranks may start different plans and other collectives in any order. A plan does
 * not have to be closed.
 */
public final class CollectivePlan {
  private final Series series;
  private final Plan plan;
  private @Nullable Request<Void> last;

  CollectivePlan(Series series, Plan plan) {
    this.series = series;
    this.plan = plan;
  }

  /**
   * Starts the collective on what its buffers hold now.
   *
   * @throws IllegalStateException if the previous run has not ended
   */
  @CheckReturnValue
  public synchronized Request<Void> start() {
    if (last != null && !last.isDone()) {
      throw new IllegalStateException(this + " is still running: wait for its request first");
    }
    last = series.start(plan);
    return last;
  }

  @Override
  public String toString() {
    return "The plan for " + CallText.of(plan.routine().signature());
  }
}
