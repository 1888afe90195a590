package io.roundhouse.internal.transport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds leaks. It ignores ordinary files, which the JVM opens whenever it likes. */
public final class OpenDescriptors {
  private static final Pattern OURS =
      Pattern.compile("anon_inode:|socket:|/memfd:|/dev/infiniband");

  private OpenDescriptors() {}

  public static Set<String> now() {
    Set<String> open = new TreeSet<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path entry : entries) {
        String target = targetOf(entry);
        if (OURS.matcher(target).lookingAt()) {
          open.add(entry.getFileName() + " " + target);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return open;
  }

  public static Set<String> since(Set<String> before) {
    Set<String> open = now();
    open.removeAll(before);
    return open;
  }

  private static String targetOf(Path entry) throws IOException {
    try {
      return Files.readSymbolicLink(entry).toString();
    } catch (NoSuchFileException closedMeanwhile) {
      return "";
    }
  }
}
