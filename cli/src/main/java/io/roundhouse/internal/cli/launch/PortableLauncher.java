package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.loop.Uninterruptibly;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Runs a job where ranks cannot be processes: in one JVM, which has the launcher's own streams and
 * watches its ranks itself. It makes no native call.
 */
public final class PortableLauncher {
  private PortableLauncher() {}

  public static boolean isLinux() {
    return System.getProperty("os.name").equals("Linux");
  }

  /** Returns the exception that refuses something on this system. */
  public static LaunchException needsLinux(String what) {
    return new LaunchException(
        "%s needs Linux. On %s, all ranks of a job are threads of one JVM"
            .formatted(what, System.getProperty("os.name")));
  }

  /** Returns the JVM's exit code. */
  public static int run(List<String> command, Duration grace, LongConsumer onStart)
      throws InterruptedException {
    Process jvm;
    try {
      jvm = new ProcessBuilder(command).inheritIO().start();
    } catch (IOException e) {
      throw new LaunchException("cannot start the ranks' JVM: " + e.getMessage(), e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(jvm, grace), "stop-ranks"));
    onStart.accept(jvm.pid());
    return jvm.waitFor();
  }

  private static void stop(Process jvm, Duration grace) {
    List<ProcessHandle> family =
        Stream.concat(Stream.of(jvm.toHandle()), jvm.descendants()).toList();
    family.forEach(ProcessHandle::destroy);
    Uninterruptibly.await(() -> jvm.waitFor(grace));
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
