package io.roundhouse.internal.schedules.tuning;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Placement;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What shapes an algorithm besides the call. It is the same on all ranks.
 *
 * @param degree of the trees on remote memory; empty lets the model choose
 * @param usualRoundCostBytes holds without a network
 * @param network as measured; without it, the built-in values hold
 */
public record Tuning(
    OptionalInt degree,
    RemoteMemoryModel remoteMemory,
    long usualRoundCostBytes,
    Optional<IdealNetwork> network) {
  private static final long ROUND_COST_BYTES = 64 << 10;

  /** A system call's time at 10 Gbit/s, and a latency at 1 Gbit/s. */
  private static final long TCP_ROUND_COST_BYTES = 8 << 10;

  public static final Tuning DEFAULT =
      new Tuning(
          OptionalInt.empty(), RemoteMemoryModel.TYPICAL, ROUND_COST_BYTES, Optional.empty());

  private static final int WINDOW = 32;
  private static final int RADIX = 4;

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
    return new Tuning(OptionalInt.empty(), remoteMemory, ROUND_COST_BYTES, Optional.of(network));
  }

  public Tuning withDegree(OptionalInt forced) {
    return new Tuning(forced, remoteMemory, usualRoundCostBytes, network);
  }

  /** With the built-in values for the wire between these ranks. */
  public Tuning on(Placement placement) {
    return placement.crossesTcp()
        ? new Tuning(degree, remoteMemory, TCP_ROUND_COST_BYTES, network)
        : this;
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

  /** Whether a round costs fewer bytes than by default, as it does on a slow wire. */
  public boolean roundsAreCheap() {
    return roundCostBytes() < ROUND_COST_BYTES;
  }

  /** What a round's rendezvous and drain cost, in bytes on the wire. */
  public long roundCostBytes() {
    return network.map(IdealNetwork::roundCostBytes).orElse(usualRoundCostBytes);
  }
}
