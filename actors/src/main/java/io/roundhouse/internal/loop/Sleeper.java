package io.roundhouse.internal.loop;

import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;

/** Where an idle loop's thread sleeps, until a watched descriptor or another thread wakes it. */
final class Sleeper {
  private final Epoll epoll = new Epoll();
  private final EventFd doorbell = new EventFd();
  private final Map<Integer, Runnable> watchers = new ConcurrentHashMap<>();
  private final IntConsumer onReadable = this::onReadable;
  private boolean closed;

  Sleeper() {
    watch(doorbell.descriptor(), doorbell::clear);
  }

  void watch(int descriptor, Runnable action) {
    watchers.put(descriptor, action);
    epoll.add(descriptor);
  }

  /** Returns once woken, having run the actions of the descriptors that are readable. */
  void sleep() {
    epoll.await(-1, onReadable);
  }

  /** Ends this sleep, or else the next. Once closed, the descriptor may be somebody else's. */
  synchronized void wake() {
    if (!closed) {
      doorbell.signal();
    }
  }

  synchronized void close() {
    closed = true;
    epoll.close();
    doorbell.close();
  }

  private void onReadable(int descriptor) {
    watchers.getOrDefault(descriptor, () -> {}).run();
  }
}
