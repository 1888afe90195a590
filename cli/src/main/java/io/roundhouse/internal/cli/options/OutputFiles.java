package io.roundhouse.internal.cli.options;

import java.nio.file.Files;
import java.nio.file.Path;

/** Checks a file that a job writes at its end, so that a long one does not find out then. */
public final class OutputFiles {
  private OutputFiles() {}

  /** Whether the file can be created, or overwritten in place. */
  public static boolean canWrite(Path file) {
    Path folder = file.toAbsolutePath().resolveSibling("");
    return !Files.isDirectory(file)
        && Files.isDirectory(folder)
        && Files.isWritable(Files.exists(file) ? file : folder);
  }
}
