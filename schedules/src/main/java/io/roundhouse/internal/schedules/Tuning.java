package io.roundhouse.internal.schedules;

import io.roundhouse.internal.schedules.model.RemoteMemoryModel;
import java.util.OptionalInt;

/**
 * What shapes an algorithm besides the call. It is the same on all ranks.
 *
 * @param degree of the trees on remote memory; empty lets the model choose
 */
public record Tuning(OptionalInt degree, RemoteMemoryModel remoteMemory) {
  public static final Tuning DEFAULT = new Tuning(OptionalInt.empty(), RemoteMemoryModel.TYPICAL);

  public int degree(int ranks, long bytes) {
    return degree.orElseGet(() -> remoteMemory.bestDegree(ranks, bytes));
  }
}
