package io.roundhouse.internal.transport.roster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Who competes for this rank's cores. Ranks in other containers on the same kernel count against
 * the machine's cores, and ranks on the same host against those that this process may use.
 */
public record Cores(int ranksOnHost, int ranksOnKernel) {
  private static final int CPU_FIELD_AFTER_NAME = 36;

  public boolean sufficeFor(int threadsPerRank) {
    return ranksOnHost * threadsPerRank <= Runtime.getRuntime().availableProcessors()
        && (ranksOnKernel == ranksOnHost || (long) ranksOnKernel * threadsPerRank <= ofMachine());
  }

  /** Whether this thread runs on a NUMA node now. */
  static boolean runsOn(int numaNode) {
    if (numaNode < 0) {
      return false;
    }
    String stat = String.join(" ", lines("/proc/thread-self/stat"));
    String cpu = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[CPU_FIELD_AFTER_NAME];
    return Files.exists(Path.of("/sys/devices/system/node/node" + numaNode, "cpu" + cpu));
  }

  private static long ofMachine() {
    return lines("/proc/stat").stream().filter(line -> line.matches("cpu\\d.*")).count();
  }

  private static List<String> lines(String file) {
    try {
      return Files.readAllLines(Path.of(file), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
