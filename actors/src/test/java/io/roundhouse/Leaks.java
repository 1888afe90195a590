package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** What clusters have left behind since this was made. Run one first, to load what they keep. */
final class Leaks {
  private final int descriptors = openDescriptors();
  private final List<String> mappings = mappings();
  private final Set<Thread> threads = Thread.getAllStackTraces().keySet();

  Leaks() throws Exception {}

  void assertNone() throws Exception {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!threads.contains(thread) && thread.getName().matches("(roundhouse|rank)-.*")) {
        // Akka's timer ends a moment after its system.
        thread.join(10_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
    assertThat(openDescriptors()).as("open descriptors").isLessThanOrEqualTo(descriptors);
    assertThat(mappings()).as("mappings").isSubsetOf(mappings);
  }

  private static List<String> mappings() throws Exception {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("memfd:roundhouse"))
        .toList();
  }

  private static int openDescriptors() {
    return new File("/proc/self/fd").list().length;
  }
}
