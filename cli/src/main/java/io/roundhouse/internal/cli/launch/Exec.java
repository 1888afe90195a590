package io.roundhouse.internal.cli.launch;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.util.List;

/**
 * Replaces this process with another. Unlike a child from ProcessBuilder, that keeps the process id
 * and every inherited descriptor, such as the one that PMI_FD names.
 */
public final class Exec {
  /** The encoding of command lines. */
  static final Charset ARGUMENTS = Charset.forName(System.getProperty("sun.jnu.encoding"));

  private Exec() {}

  /** Returns only on failure, with the exception to throw. */
  @SuppressWarnings("restricted")
  public static LaunchException become(List<String> command) {
    Linker linker = Linker.nativeLinker();
    MethodHandle execv =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("execv"),
            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocate(ADDRESS, command.size() + 1L);
      for (int i = 0; i < command.size(); i++) {
        byte[] word = (command.get(i) + '\0').getBytes(ARGUMENTS);
        words.setAtIndex(ADDRESS, i, arena.allocateFrom(JAVA_BYTE, word));
      }
      var _ = (int) execv.invokeExact(words.getAtIndex(ADDRESS, 0), words);
      return new LaunchException("cannot run " + command.getFirst());
    } catch (Throwable e) {
      return new LaunchException("cannot run " + command.getFirst() + ": " + e, e);
    }
  }
}
