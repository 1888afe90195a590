package io.roundhouse.internal.cli.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;

/**
 * A folder of class-data archives, from which JVMs map classes ready parsed, verified and linked.
 * The {@code roundhouse} script names it {@code OWNER-BUILD} and verifies its checksums.
 */
record StartupCache(Path folder) {
  private static final String FOLDER_PROPERTY = "io.roundhouse.launcher.cache";

  /**
   * A JVM takes an archive only if its class path starts with the jars that it was made from. So
   * each has a jar of its classes alone, which leaves the order of all resources as it was.
   */
  record Archive(Path jar, Path data) {}

  /** Makes the cache if need be. Empty if it is turned off, or cannot be made. */
  static Optional<StartupCache> obtain() throws InterruptedException {
    Optional<StartupCache> named = named();
    if (named.isEmpty()) {
      return named;
    }
    StartupCache cache = named.get();
    try {
      if (cache.servesThisJvm()) {
        cache.noteUse();
      } else if (!new CacheMaker(cache).makeUnlessIntact()) {
        return Optional.empty();
      }
      return named;
    } catch (IOException unwritable) {
      return Optional.empty();
    }
  }

  static Optional<StartupCache> named() {
    return Optional.ofNullable(System.getProperty(FOLDER_PROPERTY))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> new StartupCache(Path.of(folder)));
  }

  Archive forRanks() {
    return archive("rank");
  }

  Archive forLauncher() {
    return archive("launcher");
  }

  private Archive archive(String name) {
    return new Archive(folder.resolve(name + ".jar"), folder.resolve(name + ".jsa"));
  }

  private boolean servesThisJvm() {
    return ClassPath.ofThisJvm().entries().contains(forLauncher().jar());
  }

  private void noteUse() {
    try {
      Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
    } catch (IOException readOnly) {
      // The date only keeps it from being pruned, which cannot happen either.
    }
  }
}
