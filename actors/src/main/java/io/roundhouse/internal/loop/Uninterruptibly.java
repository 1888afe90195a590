package io.roundhouse.internal.loop;

/** Waits that must finish because native memory is freed after them. */
public final class Uninterruptibly {
  /** A wait that can be repeated. */
  public interface Wait {
    void run() throws InterruptedException;
  }

  private Uninterruptibly() {}

  /** Repeats the wait until it ends by itself, and keeps the caller's interrupt for later. */
  public static void await(Wait wait) {
    boolean interrupted = false;
    while (true) {
      try {
        wait.run();
        break;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
