package io.roundhouse.internal.loop;

/** A loop's progress actor, to which the loop turns whenever it has no messages to deliver. */
public interface Poller {
  /** Polls each port once, and returns how many things have happened there. */
  int poll();

  /** Asks the ports for a wake-up, or ends that. */
  void setArmed(boolean armed);
}
