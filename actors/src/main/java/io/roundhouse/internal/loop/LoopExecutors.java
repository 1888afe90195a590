package io.roundhouse.internal.loop;

import akka.actor.setup.Setup;
import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.ExecutorServiceConfigurator;
import akka.dispatch.ExecutorServiceFactory;
import com.typesafe.config.Config;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Lets an Akka dispatcher run its mailboxes on the executor that its {@code loop} key names. */
public final class LoopExecutors extends ExecutorServiceConfigurator {
  /** Hands a rank's executors to its actor system. */
  static final class Executors extends Setup {
    private final List<Executor> byIndex;

    Executors(List<Executor> byIndex) {
      this.byIndex = byIndex;
    }
  }

  private final Executor executor;

  /** Akka calls it by reflection. */
  public LoopExecutors(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
    Executors setup = prerequisites.settings().setup().get(Executors.class).orElseThrow();
    executor = setup.byIndex.get(config.getInt("loop"));
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
    return Service::new;
  }

  /** Akka stops and recreates executors as actors come and go; the loop outlives all that. */
  private final class Service extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      executor.execute(task);
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
