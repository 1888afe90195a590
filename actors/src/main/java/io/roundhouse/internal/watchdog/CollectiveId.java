package io.roundhouse.internal.watchdog;

import io.roundhouse.internal.transfer.Wait;

/** One call of a collective, by which its members speak of it. */
record CollectiveId(long context, long sequence) {
  static CollectiveId of(Wait wait) {
    return new CollectiveId(wait.group().context(), wait.tag());
  }
}
