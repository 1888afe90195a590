package io.roundhouse.internal.transport;

/** What {@link Port#poll} reports. */
public interface PortListener {
  /**
   * A frame lies in {@link Link#inbox} at an offset that is a multiple of 8. It stays there until
   * it is released.
   *
   * @param position the ring bytes used so far on this link, up to this frame's end
   */
  void onFrame(Link link, long offset, int length, long position);

  /** The link's oldest {@link RemoteReads.Posted posted read} has ended. */
  void onRead(Link link);

  /** The peer's chunk lies whole in the receive slot with this index. */
  void onChunk(Link link, int slot);

  /** A claim or post that found no room on this link is worth trying again. */
  void onRoom(Link link);

  /** The link carries nothing more. Reported at most once. */
  void onFailure(Link link, String cause);

  /** In place of {@link #onFailure}, where this process has run out of something. */
  default void onShortage(Link link, String cause) {
    onFailure(link, cause);
  }
}
