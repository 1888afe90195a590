package io.roundhouse.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** One run of the real {@code ./roundhouse}, in a folder of the test's own. */
final class Launch implements AutoCloseable {
  private static final Path MODULE = Path.of(System.getProperty("basedir", "")).toAbsolutePath();

  static final Path SCRIPT = MODULE.resolveSibling("roundhouse");
  static final String TEST_CLASSES = MODULE.resolve("target/test-classes").toString();

  private static final Duration PATIENCE = Duration.ofMinutes(Long.getLong("tests.minutes", 2));

  /** The output has one character for each byte. */
  record Result(int exitCode, String out, String err) {
    Result assertExit(int expected) {
      assertThat(exitCode).as("exit code, after:%n%s%s", out, err).isEqualTo(expected);
      return this;
    }
  }

  private final Path out;
  private final Path err;
  private final Process process;

  Launch(Path script, Path folder, String... arguments) throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    err = Files.createTempFile(folder, "err", ".txt");
    // A build that runs in the background would pass on its own deafness to SIGINT.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal", script.toString()));
    command.addAll(List.of(arguments));
    if (arguments.length > 1 && Set.of("run", "example", "bench").contains(arguments[0])) {
      // Short jobs gain nothing from the optimising compiler, and it takes much of their time.
      int jobOptions = command.size() - arguments.length + (arguments[0].equals("example") ? 2 : 1);
      command.add(jobOptions, "-J-XX:TieredStopAtLevel=1");
    }
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // All tests share one cache, outside the user's home.
    builder
        .environment()
        .putIfAbsent("ROUNDHOUSE_STARTUP_CACHE", MODULE.resolve("target/startup-cache").toString());
    process = builder.start();
  }

  static Result run(Path folder, String... arguments) throws Exception {
    try (Launch launch = new Launch(SCRIPT, folder, arguments)) {
      launch.process.getOutputStream().close();
      return launch.result();
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long startNanos = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).as(what).isLessThan(PATIENCE);
      Thread.sleep(50);
    }
  }

  /** A container's first process may never reap an orphan, so a zombie counts as ended. */
  static boolean hasEnded(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/stat")).contains(") Z ");
    } catch (IOException gone) {
      return true;
    }
  }

  Process process() {
    return process;
  }

  String outSoFar() throws IOException {
    return Files.readString(out, ISO_8859_1);
  }

  String errSoFar() throws IOException {
    return Files.readString(err, ISO_8859_1);
  }

  Result result() throws Exception {
    assertThat(process.waitFor(PATIENCE)).as("the launcher ends").isTrue();
    return new Result(process.exitValue(), outSoFar(), errSoFar());
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
