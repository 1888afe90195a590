package io.roundhouse.internal.transport;

/** Where an idle event loop's thread sleeps, until a port or another thread wakes it. */
public interface Sleeper {
  /** The thread that is going to sleep here calls it first. */
  default void prepareThread() {}

  /** Has a readable descriptor end the sleep. Only the ports of Linux's transports call it. */
  void watch(int descriptor);

  void sleep();

  /** Ends this sleep, or else the next. Any thread may call it, also after {@link #close}. */
  void wake();

  void close();
}
