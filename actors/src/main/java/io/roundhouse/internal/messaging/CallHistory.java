package io.roundhouse.internal.messaging;

import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.transfer.Group;
import org.jspecify.annotations.Nullable;

/** An open communicator's latest collective calls, to compare with its peers'. */
final class CallHistory {
  private static final int CAPACITY = 256;

  final Group group;

  private final long[] sequences = new long[CAPACITY];
  private final @Nullable Call[] calls = new Call[CAPACITY];

  CallHistory(Group group) {
    this.group = group;
  }

  void add(long sequence, Call call) {
    int slot = slot(sequence);
    sequences[slot] = sequence;
    calls[slot] = call;
  }

  /** Null if that call has not been made yet, or was made long ago. */
  @Nullable Call find(long sequence) {
    return sequences[slot(sequence)] == sequence ? calls[slot(sequence)] : null;
  }

  private static int slot(long sequence) {
    return (int) (sequence + (sequence >>> Call.COUNT_BITS) * 37) & (CAPACITY - 1);
  }
}
