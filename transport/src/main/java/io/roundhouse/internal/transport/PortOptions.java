package io.roundhouse.internal.transport;

import io.roundhouse.internal.config.Settings;
import java.util.function.Function;

/**
 * What a port is opened with. All ranks of a job use the same ring and slot sizes.
 *
 * @param ringBytes each link's frame ring in each direction, a power of two
 * @param slotBytes the capacity of a staging slot, a multiple of 64
 * @param slots staging slots in each direction
 * @param portsInProcess the ports, of all ranks in this process, that share its locked memory
 * @param secret what a TCP connection must prove
 * @param listen where a TCP port listens; other transports never ask
 * @param settings for what only one transport needs
 */
public record PortOptions(
    int rank,
    int ranks,
    int ringBytes,
    int slotBytes,
    int slots,
    int portsInProcess,
    JobSecret secret,
    Function<PortReport, ListenAddress> listen,
    Settings settings) {
  private static final int MOST_RANKS_WITH_ROOMY_RINGS = 32;

  public PortOptions withPortsInProcess(int ports) {
    return new PortOptions(
        rank, ranks, ringBytes, slotBytes, slots, ports, secret, listen, settings);
  }

  public PortOptions withSlotBytes(int bytes) {
    return new PortOptions(
        rank, ranks, ringBytes, bytes, slots, portsInProcess, secret, listen, settings);
  }

  /** For shared memory. In a small job, its rings hold a whole burst of messages. */
  public PortOptions withRoomyRings() {
    int bytes =
        ranks <= MOST_RANKS_WITH_ROOMY_RINGS ? settings.messages().roomyRingSize() : ringBytes;
    return new PortOptions(
        rank, ranks, bytes, slotBytes, slots, portsInProcess, secret, listen, settings);
  }

  public boolean hasRoomyRings() {
    return ringBytes >= settings.messages().roomyRingSize();
  }

  /** The longest frame. With a transport's own header it takes at most a quarter of the ring. */
  public int maxFrameBytes() {
    return ringBytes / 4 - 64;
  }
}
