package io.roundhouse.internal.transport.verbs;

/**
 * Counts a queue pair's send slots. An adapter frees a slot only when the completion of that or a
 * later signalled request has been polled. Every quarter of the queue is signalled, so a queue that
 * is nearly full always has a completion coming.
 */
final class SendSlots {
  static final int MIN_DEPTH = 4;

  private final int depth;
  private final int signalInterval;
  private long posted;
  private long signalled;
  private long completed;

  SendSlots(int depth) {
    if (depth < MIN_DEPTH) {
      throw new IllegalArgumentException("a send queue of " + depth + " slots is too short");
    }
    this.depth = depth;
    this.signalInterval = depth / 4;
  }

  /** So many slots may be waited for: while fewer are free, a completion is coming. */
  static int mostAwaited(int depth) {
    return depth - depth / 4;
  }

  int free() {
    return depth - (int) (posted - completed);
  }

  /** Takes a slot, and returns whether its request must be signalled. */
  boolean take() {
    if (free() == 0) {
      throw new IllegalStateException("the send queue of " + depth + " slots overflows");
    }
    posted++;
    if (posted - signalled < signalInterval) {
      return false;
    }
    signalled = posted;
    return true;
  }

  /** Takes a slot for a request that is signalled in any case. */
  void takeSignalled() {
    take();
    signalled = posted;
  }

  /** The id of the request that took a slot last, counting from 1. */
  long lastId() {
    return posted;
  }

  /** Frees the slots of a signalled request and of all before it. */
  void complete(long id) {
    if (id <= completed || id > signalled) {
      throw new IllegalStateException(
          "request %d completed, but those outstanding are %d to %d"
              .formatted(id, completed + 1, signalled));
    }
    completed = id;
  }
}
