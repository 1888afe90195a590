package io.roundhouse.internal.operation;

import io.roundhouse.internal.wire.Fault;

/**
 * Gives a collective a further plan, which may depend on what the last one has brought. It runs as
 * more rounds of the same call, so it keeps the call's place among the communicator's collectives.
 */
public interface Sequel {
  /** Takes exactly one answer, from any thread. */
  interface Answer {
    void proceed(Plan next);

    void giveUp(Fault fault);
  }

  /** Runs on the event loop, so it must hand long work to another thread. */
  void after(Run<?> run, Answer answer);
}
