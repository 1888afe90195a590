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

  public PortOptions withPortsInProcess(int ports) {
    return new PortOptions(
        rank, ranks, ringBytes, slotBytes, slots, ports, secret, listen, settings);
  }

  public PortOptions withSlotBytes(int bytes) {
    return new PortOptions(
        rank, ranks, ringBytes, bytes, slots, portsInProcess, secret, listen, settings);
  }

  public PortOptions withRingsOf(String transport) {
    int bytes = settings.messages().on(transport, ranks).ringSize();
    return new PortOptions(
        rank, ranks, bytes, slotBytes, slots, portsInProcess, secret, listen, settings);
  }

  /** The longest frame. With a transport's own header it takes at most a quarter of the ring. */
  public int maxFrameBytes() {
    return ringBytes / 4 - 64;
  }
}
