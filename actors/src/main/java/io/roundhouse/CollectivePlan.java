package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.collective.Run;
import org.jspecify.annotations.Nullable;

/**
 * A collective that has been checked, scheduled and bound to its buffers. It matches on its own, so
 * ranks may start it in any order relative to other plans and calls. It needs no closing.
 */
public final class CollectivePlan {
  private final Series series;
  private final Run.Plan plan;
  private @Nullable Request<Void> last;

  CollectivePlan(Series series, Run.Plan plan) {
    this.series = series;
    this.plan = plan;
  }

  /**
   * Runs it on what the buffers hold now.
   *
   * @throws IllegalStateException if the last run, which owns the buffers, has not ended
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
    return "The plan for " + plan.routine().call();
  }
}
