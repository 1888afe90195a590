package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.transport.Sleeper;
import java.util.function.IntConsumer;

/** Sleeps in epoll, so that ports can wake it through their descriptors. */
public final class EpollSleeper implements Sleeper {
  private final Epoll epoll = new Epoll();
  private final EventFd doorbell;

  private final IntConsumer onReadable = this::onReadable;

  /** The descriptor of an adapter that has been removed would else end every sleep at once. */
  private final IntConsumer onBroken = epoll::remove;

  private boolean closed;

  public EpollSleeper() {
    try {
      doorbell = new EventFd();
    } catch (RuntimeException e) {
      epoll.close();
      throw e;
    }
    watch(doorbell.descriptor());
  }

  @Override
  public void prepareThread() {
    Scheduler.preferShortSlices();
  }

  @Override
  public void watch(int descriptor) {
    epoll.add(descriptor);
  }

  @Override
  public void sleep() {
    epoll.await(-1, onReadable, onBroken);
  }

  /** Once closed, the descriptor may be somebody else's. */
  @Override
  public synchronized void wake() {
    if (!closed) {
      doorbell.signal();
    }
  }

  @Override
  public synchronized void close() {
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
