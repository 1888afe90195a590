package io.roundhouse.internal.transport;

/** A host-local port's panels. Those that are left when it closes stay readable for its peers. */
public interface Panels {
  /**
   * Makes a zeroed panel of this rank's. Release it only once no peer reads it.
   *
   * @throws TransportException if the memory cannot be had
   */
  Panel open(int bytes);

  /**
   * Shows a peer's panel, which must not be written. The view outlasts the link and the peer.
   *
   * @throws TransportException if no link to that peer is connected, or the panel cannot be mapped
   */
  Panel view(int peer, long address, int bytes);

  /** Wakes the peer's loop if its port is armed. */
  void wake(int peer);
}
