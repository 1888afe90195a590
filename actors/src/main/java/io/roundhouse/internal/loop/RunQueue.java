package io.roundhouse.internal.loop;

import io.roundhouse.internal.transport.CompiledAlone;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A loop's messages in the order of their causes. One without an address is an Akka mailbox, or
 * some other task. Only the methods that say so are for other than the owner.
 */
final class RunQueue {
  private static final int USUAL_LENGTH = 256;

  private record Letter(@Nullable LoopRef<?> address, Object message) {}

  private final Consumer<Throwable> faults;
  private final ConcurrentLinkedQueue<Letter> outside = new ConcurrentLinkedQueue<>();
  private volatile boolean outsideAdded;

  /** A ring of addresses and their messages in turn. Its length is a power of two. */
  private @Nullable Object[] ring = new Object[USUAL_LENGTH];

  private int head;
  private int tail;

  /** After a fault, no actor's state can be trusted. Only Akka's own work goes on, to stop them. */
  private boolean broken;

  /** Akka may have swallowed the owner's interrupt. */
  boolean interrupted;

  RunQueue(Consumer<Throwable> faults) {
    this.faults = faults;
  }

  /** What other threads have added before stays ahead only after a call of {@link #run}. */
  void add(@Nullable LoopRef<?> address, Object message) {
    if (tail - head == ring.length) {
      grow();
    }
    int at = tail & (ring.length - 1);
    ring[at] = address;
    ring[at + 1] = message;
    tail += 2;
  }

  /**
   * For a message that another thread may have caused by way of a peer, as an offer causes a grant.
   * It stays behind all that other threads have added.
   */
  void addBehindOutside(@Nullable LoopRef<?> address, Object message) {
    if (outsideAdded) {
      takeFromOutside();
    }
    add(address, message);
  }

  /** For any thread. */
  void addFromOutside(@Nullable LoopRef<?> address, Object message) {
    outside.add(new Letter(address, message));
    outsideAdded = true;
  }

  /** For any thread. */
  boolean hasOutsideTasks() {
    return outsideAdded;
  }

  boolean isEmpty() {
    return head == tail && !outsideAdded;
  }

  boolean isBroken() {
    return broken;
  }

  /** Delivers up to {@code limit} messages, and returns how many that was. */
  @SuppressWarnings("NullAway") // A queued message is never null.
  @CompiledAlone
  int run(int limit) {
    if (outsideAdded) {
      takeFromOutside();
    }
    int ran = 0;
    for (; ran < limit && head != tail; ran++) {
      int at = head & (ring.length - 1);
      LoopRef<?> address = (LoopRef<?>) ring[at];
      Object message = ring[at + 1];
      ring[at + 1] = null;
      head += 2;
      if (address == null) {
        runTask((Runnable) message);
      } else if (!broken) {
        address.deliver(message);
      }
    }
    return ran;
  }

  void fail(Throwable cause) {
    broken = true;
    faults.accept(cause);
  }

  /** Gives back the memory that a burst has taken. */
  void shrink() {
    if (ring.length > USUAL_LENGTH && head == tail) {
      ring = new Object[USUAL_LENGTH];
    }
  }

  private void runTask(Runnable task) {
    try {
      task.run();
    } catch (Exception e) {
      // A mailbox answers an interrupt by throwing, undeclared.
      if (e instanceof InterruptedException) {
        interrupted = true;
      } else {
        fail(e);
      }
    }
  }

  private void takeFromOutside() {
    outsideAdded = false;
    try {
      for (Letter letter = outside.peek(); letter != null; letter = outside.peek()) {
        add(letter.address(), letter.message());
        outside.remove();
      }
    } catch (OutOfMemoryError e) {
      outsideAdded = true;
      throw e;
    }
  }

  private void grow() {
    @Nullable Object[] larger = new Object[2 * ring.length];
    for (int at = head; at != tail; at++) {
      larger[at & (larger.length - 1)] = ring[at & (ring.length - 1)];
    }
    ring = larger;
  }
}
