package io.roundhouse.internal.matching;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A communicator's latest collective calls, written by their callers, to compare with peers'. */
public final class CallHistory {
  private static final int CAPACITY = 256;

  private record Started(long sequence, Call call) {}

  private final AtomicReferenceArray<@Nullable Started> ring = new AtomicReferenceArray<>(CAPACITY);

  public void add(long sequence, Call call) {
    ring.setRelease(slot(sequence), new Started(sequence, call));
  }

  /** Null if that call has not been made yet, or was made long ago. */
  @Nullable Call find(long sequence) {
    Started started = ring.getAcquire(slot(sequence));
    return started != null && started.sequence() == sequence ? started.call() : null;
  }

  private static int slot(long sequence) {
    return Long.hashCode(sequence + (sequence >>> Call.COUNT_BITS) * 37) & (CAPACITY - 1);
  }
}
