package io.roundhouse.internal.transport.roster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Who competes for this rank's processors: the ranks on its kernel that may use any of them.
 *
 * @param rivals how many such ranks there are, with this one
 * @param processors how many they may use between them
 * @param rivalsOnHost those that are also in its container, and so share any quota that it has
 * @param quota the processors that the container's limits allow, or {@link #NO_QUOTA}
 */
public record Cores(int rivals, int processors, int rivalsOnHost, int quota) {
  static final int NO_QUOTA = Integer.MAX_VALUE;

  private static final int CPU_FIELD_AFTER_NAME = 36;

  static Cores of(Card mine, Stream<Card> onItsKernel) {
    BitSet own = mine.process().processors();
    List<Card> rivals =
        onItsKernel.filter(card -> card.process().processors().intersects(own)).toList();
    BitSet shared = new BitSet();
    rivals.forEach(card -> shared.or(card.process().processors()));
    int allowed = Runtime.getRuntime().availableProcessors();
    return new Cores(
        rivals.size(),
        shared.cardinality(),
        (int)
            rivals.stream()
                .filter(card -> card.control().host().equals(mine.control().host()))
                .count(),
        allowed < own.cardinality() ? allowed : NO_QUOTA);
  }

  public boolean sufficeFor(int threadsPerRank) {
    return rivals * threadsPerRank <= processors && rivalsOnHost * threadsPerRank <= quota;
  }

  /** Whether this thread runs on a NUMA node now. */
  static boolean runsOn(int numaNode) {
    if (numaNode < 0) {
      return false;
    }
    String stat = statOfThisThread();
    String cpu = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[CPU_FIELD_AFTER_NAME];
    return Files.exists(Path.of("/sys/devices/system/node/node" + numaNode, "cpu" + cpu));
  }

  private static String statOfThisThread() {
    try {
      return Files.readString(Path.of("/proc/thread-self/stat"), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
