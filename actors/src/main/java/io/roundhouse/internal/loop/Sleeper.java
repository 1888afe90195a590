package io.roundhouse.internal.loop;

import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import java.util.function.IntConsumer;

/** Where an idle loop's thread sleeps, until a watched descriptor or another thread wakes it. */
final class Sleeper {
  private final Epoll epoll = new Epoll();
  private final EventFd doorbell;

  private final IntConsumer onReadable = this::onReadable;

  /** The descriptor of an adapter that has been removed would else end every sleep at once. */
  private final IntConsumer onBroken = epoll::remove;

  private boolean closed;

  Sleeper() {
    try {
      doorbell = new EventFd();
    } catch (RuntimeException e) {
      epoll.close();
      throw e;
    }
    watch(doorbell.descriptor());
  }

  void watch(int descriptor) {
    epoll.add(descriptor);
  }

  void sleep() {
    epoll.await(-1, onReadable, onBroken);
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
    if (descriptor == doorbell.descriptor()) {
      doorbell.clear();
    }
  }
}
