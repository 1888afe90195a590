package io.roundhouse.internal.transport;

/**
 * The sizes that a port is opened with. All ranks of a job use the same ring and slot sizes.
 *
 * @param ringBytes each link's frame ring in each direction, a power of two
 * @param slotBytes the capacity of a staging slot, a multiple of 64
 * @param slots staging slots in each direction
 */
public record PortOptions(int rank, int ranks, int ringBytes, int slotBytes, int slots) {
  /** The longest frame. With a transport's own header it takes at most a quarter of the ring. */
  public int maxFrameBytes() {
    return ringBytes / 4 - 64;
  }
}
