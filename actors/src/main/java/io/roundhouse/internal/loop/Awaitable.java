package io.roundhouse.internal.loop;

/** What a thread waits for in {@link EventLoop#await}. */
public interface Awaitable {
  boolean isDone();

  /** Parks the caller until this is done or the caller is interrupted. */
  void parkUntilDone();
}
