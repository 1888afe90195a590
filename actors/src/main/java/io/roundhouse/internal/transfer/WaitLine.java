package io.roundhouse.internal.transfer;

import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Transfers in the order in which they began to wait. The links are in the transfers. */
final class WaitLine {
  static final long UNSEEN = Long.MIN_VALUE;

  @Nullable Transfer oldest;

  /** No stall report has covered it, or any after it. */
  @Nullable Transfer firstUnreported;

  int size;

  private final ObjIntConsumer<Transfer> count;
  private @Nullable Transfer newest;
  private @Nullable Transfer firstUnseen;

  /** {@code count} gets 1 when a sweep first sees a transfer, and -1 when that one leaves. */
  WaitLine(ObjIntConsumer<Transfer> count) {
    this.count = count;
  }

  void append(Transfer transfer) {
    transfer.line = this;
    transfer.older = newest;
    if (newest == null) {
      oldest = transfer;
    } else {
      newest.newer = transfer;
    }
    newest = transfer;
    if (firstUnseen == null) {
      firstUnseen = transfer;
    }
    size++;
  }

  @SuppressWarnings("ReferenceEquality")
  void remove(Transfer transfer) {
    Transfer older = transfer.older;
    Transfer newer = transfer.newer;
    if (older == null) {
      oldest = newer;
    } else {
      older.newer = newer;
    }
    if (newer == null) {
      newest = older;
    } else {
      newer.older = older;
    }
    if (firstUnseen == transfer) {
      firstUnseen = newer;
    }
    if (transfer.sinceNanos != UNSEEN) {
      forgetSeen(transfer);
    }
    transfer.line = null;
    transfer.older = null;
    transfer.newer = null;
    size--;
  }

  /** Notes the time on those that have come since the last call. */
  void see(long now) {
    if (firstUnreported == null) {
      firstUnreported = firstUnseen;
    }
    for (; firstUnseen != null; firstUnseen = firstUnseen.newer) {
      firstUnseen.sinceNanos = now;
      count.accept(firstUnseen, 1);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void forgetSeen(Transfer transfer) {
    if (firstUnreported == transfer) {
      passReported(transfer);
    }
    count.accept(transfer, -1);
    transfer.sinceNanos = UNSEEN;
  }

  /**
   * Moves {@link #firstUnreported} behind this one. It only ever rests on one that has been seen.
   */
  void passReported(Transfer transfer) {
    Transfer next = transfer.newer;
    firstUnreported = next == null || next.sinceNanos == UNSEEN ? null : next;
  }
}
