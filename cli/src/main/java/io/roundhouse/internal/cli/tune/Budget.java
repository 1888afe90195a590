package io.roundhouse.internal.cli.tune;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;

/** Time that the ranks of a communicator spend together. They all read it alike. */
record Budget(Communicator ranks, long deadlineNanos) {
  static Budget of(Communicator ranks, double seconds) {
    return new Budget(ranks, System.nanoTime() + (long) (seconds * 1e9));
  }

  /** Collective. It is negative once the time is up. */
  double secondsLeft() {
    return ranks.allreduce((deadlineNanos - System.nanoTime()) / 1e9, Reduction.MIN).join();
  }
}
