package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.roundhouse.internal.transport.meeting.Variables;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a rank from its child processes, which inherit its variables. A rank keeps its own
 * environment's file open, and they see that. Other JVMs among their ancestors, such as a build
 * tool between the launcher and the rank, do not count.
 */
public final class Ancestry {
  private static @Nullable InputStream mark;

  private Ancestry() {}

  /** From now on this process's children are no ranks of its job. */
  public static synchronized void markThisProcess() {
    try {
      mark = mark != null ? mark : new FileInputStream("/proc/self/environ");
    } catch (IOException withoutProc) {
      // Then no job of several processes can start, and the start says so.
    }
  }

  /** The variables that the nearest rank among this process's ancestors was started with. */
  static Optional<Variables> ofEnclosingRank() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            it -> it.flatMap(ProcessHandle::parent))
        .flatMap(Optional::stream)
        .flatMap(ancestor -> variablesIfRank(Path.of("/proc/" + ancestor.pid())).stream())
        .findFirst();
  }

  private static Optional<Variables> variablesIfRank(Path process) {
    Path environ = process.resolve("environ");
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      if (descriptors.noneMatch(descriptor -> leadsTo(descriptor, environ))) {
        return Optional.empty();
      }
      Map<String, String> variables = new HashMap<>();
      for (String entry : Files.readString(environ, ISO_8859_1).split("\\x00", -1)) {
        String[] parts = entry.split("=", 2);
        variables.put(parts[0], parts[parts.length - 1]);
      }
      return Optional.of(new Variables(variables));
    } catch (IOException | UncheckedIOException goneOrAnotherUsers) {
      return Optional.empty();
    }
  }

  private static boolean leadsTo(Path descriptor, Path file) {
    try {
      return Files.readSymbolicLink(descriptor).equals(file);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
