package io.roundhouse.internal.loop;

import akka.actor.setup.Setup;
import akka.dispatch.DispatcherPrerequisites;
import akka.dispatch.ExecutorServiceConfigurator;
import akka.dispatch.ExecutorServiceFactory;
import com.typesafe.config.Config;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Makes an event loop the executor of an Akka dispatcher. Akka creates it by reflection. */
public final class LoopExecutor extends ExecutorServiceConfigurator {
  /** Hands a rank's loops to its actor system. A dispatcher picks one by its {@code loop} key. */
  static final class Loops extends Setup {
    private final List<EventLoop> loops;

    Loops(List<EventLoop> loops) {
      this.loops = loops;
    }
  }

  private final EventLoop loop;

  public LoopExecutor(Config config, DispatcherPrerequisites prerequisites) {
    super(config, prerequisites);
    Loops setup = prerequisites.settings().setup().get(Loops.class).orElseThrow();
    loop = setup.loops.get(config.getInt("loop"));
  }

  @Override
  public ExecutorServiceFactory createExecutorServiceFactory(String id, ThreadFactory threads) {
    return () -> new Service(loop);
  }

  /** Akka stops and recreates executors as actors come and go; the loop outlives all that. */
  private static final class Service extends AbstractExecutorService {
    private final EventLoop loop;

    Service(EventLoop loop) {
      this.loop = loop;
    }

    @Override
    public void execute(Runnable task) {
      loop.execute(task);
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
