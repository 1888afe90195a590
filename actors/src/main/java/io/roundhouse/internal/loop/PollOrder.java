package io.roundhouse.internal.loop;

/** What a loop asks of its progress actor. */
public enum PollOrder {
  /** Poll until something happens, or the loop says stop. */
  POLL,
  /** Ask all ports for a wake-up, then poll once. */
  ARM,
  DISARM
}
