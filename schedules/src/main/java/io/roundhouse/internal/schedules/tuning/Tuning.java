package io.roundhouse.internal.schedules.tuning;

import io.roundhouse.internal.config.Profile;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What shapes an algorithm besides the call. It is the same on all ranks.
 *
 * @param degree of the trees on remote memory; empty lets the model choose
 * @param network as measured; without it, the built-in values hold
 */
public record Tuning(
    OptionalInt degree, RemoteMemoryModel remoteMemory, Optional<IdealNetwork> network) {
  public static final Tuning DEFAULT =
      new Tuning(OptionalInt.empty(), RemoteMemoryModel.TYPICAL, Optional.empty());

  private static final int WINDOW = 32;
  private static final int RADIX = 4;
  private static final long ROUND_COST_BYTES = 64 << 10;

  /**
   * It ignores the curves, so that they can be measured with the tuning that they will run with.
   */
  public static Tuning of(Profile profile) {
    IdealNetwork network = IdealNetwork.of(profile);
    // The measured latency includes the posting, and the gap of the message itself.
    var remoteMemory =
        new RemoteMemoryModel(
            0,
            Math.max(0, network.latency() - network.gap()),
            network.gap(),
            network.bytesPerSecond(),
            profile.pipeline().copyBytesPerSecond());
    return new Tuning(OptionalInt.empty(), remoteMemory, Optional.of(network));
  }

  public Tuning withDegree(OptionalInt forced) {
    return new Tuning(forced, remoteMemory, network);
  }

  public int degree(int ranks, long bytes) {
    return degree.orElseGet(() -> remoteMemory.bestDegree(ranks, bytes));
  }

  /** The most peers in a round of an algorithm that talks to all. */
  public int window() {
    return network.map(IdealNetwork::window).orElse(WINDOW);
  }

  /** Of the k-nomial tree that small data goes down. */
  public int radix(int ranks, long bytes) {
    return network.map(measured -> measured.radix(ranks, bytes)).orElse(RADIX);
  }

  /** What a round's rendezvous and drain cost, in bytes on the wire. */
  public long roundCostBytes() {
    return network.map(IdealNetwork::roundCostBytes).orElse(ROUND_COST_BYTES);
  }
}
