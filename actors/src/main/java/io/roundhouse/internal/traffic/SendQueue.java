package io.roundhouse.internal.traffic;

import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.wire.Fault;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The sends of one traffic class that wait for a peer's credit, for its link or for its ring. */
final class SendQueue {
  private final ArrayDeque<Outbound> sends = new ArrayDeque<>(0);
  private boolean stallCounted;

  boolean isEmpty() {
    return sends.isEmpty();
  }

  int size() {
    return sends.size();
  }

  void add(Outbound send) {
    sends.addLast(send);
  }

  @Nullable Outbound first() {
    return sends.peekFirst();
  }

  void removeFirst() {
    sends.removeFirst();
    stallCounted &= !sends.isEmpty();
  }

  /** Returns true once for each time that the queue fills. */
  boolean isNewStall() {
    boolean isNew = !stallCounted;
    stallCounted = true;
    return isNew;
  }

  void fail(Selection verdict) {
    sends.removeIf(
        send -> {
          Fault fault = verdict.on(send);
          if (fault != null) {
            send.fail(fault);
          }
          return fault != null;
        });
    stallCounted &= !sends.isEmpty();
  }

  void copySources() {
    sends.forEach(Outbound::copySource);
  }
}
