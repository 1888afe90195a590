package io.roundhouse.internal.cli.threads;

import io.roundhouse.internal.loop.Uninterruptibly;
import java.util.LinkedHashSet;
import java.util.Set;

/** One rank's shutdown hooks, with the rules of the JVM's. */
final class ShutdownHooks {
  private final Set<Thread> hooks = new LinkedHashSet<>();
  private boolean haveStarted;

  synchronized void add(Thread hook) {
    requireUnstarted();
    if (hook.isAlive() || !hooks.add(hook)) {
      throw new IllegalArgumentException("The hook is running, or has been added before");
    }
  }

  synchronized boolean remove(Thread hook) {
    requireUnstarted();
    return hooks.remove(hook);
  }

  /** Only the first call starts them. */
  synchronized void start() {
    if (!haveStarted) {
      haveStarted = true;
      hooks.stream().filter(hook -> hook.getState() == Thread.State.NEW).forEach(Thread::start);
    }
  }

  void run() {
    start();
    hooks.forEach(hook -> Uninterruptibly.await(hook::join));
  }

  private void requireUnstarted() {
    if (haveStarted) {
      throw new IllegalStateException("Shutdown in progress");
    }
  }
}
