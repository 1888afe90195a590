package io.roundhouse.internal.transport;

import org.jspecify.annotations.Nullable;

/**
 * One rail's end on this rank. A port and its links are not thread-safe: they belong to one event
 * loop, whose owning thread may change. No method blocks.
 */
public interface Port {
  PortAddress address();

  /**
   * Creates this rank's end of a link. There is at most one open link to each peer.
   *
   * @param epoch counts the links made to that peer on this port; both ends pass the same
   * @throws TransportException if the resources for it cannot be had
   */
  Link createLink(int peer, long epoch);

  /** The slots that peers' chunks arrive in. The rail grants them and takes them back. */
  SlotPool receiveSlots();

  /**
   * Reports a bounded amount of what has happened since the last call, and returns how many things
   * that was. The listener must not call back into the port or its links. With nothing to report
   * this allocates nothing.
   */
  int poll(PortListener listener);

  /** Has the port wake this sleeper, while it is armed, when there is more to poll. */
  void wakeWith(Sleeper sleeper);

  /** Asks to be woken. The caller polls once more before it sleeps, to close the race. */
  void arm();

  /** Ends {@link #arm}, so that peers stop paying for wake-ups. */
  void disarm();

  /** Null unless its peers share memory with it. */
  default @Nullable Panels panels() {
    return null;
  }
}
