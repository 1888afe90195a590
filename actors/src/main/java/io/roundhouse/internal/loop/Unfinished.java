package io.roundhouse.internal.loop;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * The last resort of a loop's requests. A fault may strike an actor between any two steps, so that
 * no queue holds the request that it was working on. Once the actors are gone, this ends whatever
 * is left.
 *
 * <p>Only requests with a listener are listed. The others look at {@link #end} when they are asked.
 */
public final class Unfinished {
  /** Fails a request unless it has ended, and runs the listeners that have not run. */
  public interface Abandonable {
    void abandon(Fault fault);
  }

  /** A request's place in the list. Running it takes the request out. */
  public final class Node implements Runnable {
    private final @Nullable Abandonable request;
    private Node previous = this;
    private Node next = this;

    private Node(@Nullable Abandonable request) {
      this.request = request;
    }

    @Override
    public void run() {
      synchronized (Unfinished.this) {
        previous.next = next;
        next.previous = previous;
        previous = this;
        next = this;
      }
    }
  }

  private final Node head = new Node(null);
  private volatile @Nullable Fault end;

  /** Null while the actors run. */
  public @Nullable Fault end() {
    return end;
  }

  /** Returns null if it is too late. */
  public synchronized @Nullable Node add(Abandonable request) {
    if (end != null) {
      return null;
    }
    Node node = new Node(request);
    node.previous = head.previous;
    node.next = head;
    head.previous.next = node;
    head.previous = node;
    return node;
  }

  /** Call it once nothing touches a buffer any more. If it throws, it may be called again. */
  public void failAll(Fault fault) {
    end = fault;
    for (Node node = first(); node.request != null; node = first()) {
      node.request.abandon(fault);
      node.run();
    }
  }

  private synchronized Node first() {
    return head.next;
  }
}
