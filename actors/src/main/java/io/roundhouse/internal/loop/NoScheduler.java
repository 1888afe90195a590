package io.roundhouse.internal.loop;

import akka.actor.AbstractScheduler;
import akka.actor.Cancellable;
import akka.event.LoggingAdapter;
import com.typesafe.config.Config;
import java.util.concurrent.ThreadFactory;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;

/**
 * Takes the place of Akka's scheduler, whose thread would end the actor system when the application
 * runs out of heap. Akka schedules only the shutdown of idle executors, which these do not need.
 */
public final class NoScheduler extends AbstractScheduler {
  /** Akka calls it by reflection. */
  public NoScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {}

  @Override
  @SuppressWarnings("deprecation")
  public Cancellable schedule(
      FiniteDuration delay, FiniteDuration period, Runnable task, ExecutionContext executor) {
    return Cancellable.alreadyCancelled();
  }

  @Override
  public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext executor) {
    return Cancellable.alreadyCancelled();
  }

  @Override
  public double maxFrequency() {
    return 1;
  }
}
