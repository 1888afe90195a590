package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A job under {@code --keep-going} whose ranks a test stops and kills. */
final class SignalledJob implements AutoCloseable {
  private final Launch launch;
  private final List<ProcessHandle> ranks = new ArrayList<>();

  /** The program runs in the folder, and calls {@link #announce} on each rank. */
  SignalledJob(Path folder, Class<?> program, int size, String... options) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of("run", "-cp", Launch.TEST_CLASSES, "--keep-going", "-n", "" + size));
    arguments.addAll(List.of(options));
    arguments.add(program.getName());
    launch = new Launch(Launch.SCRIPT, folder, arguments.toArray(String[]::new));
  }

  static void announce() {
    System.out.println("process " + ProcessHandle.current().pid());
  }

  void awaitRanks(int size) throws Exception {
    for (int rank = 0; rank < size; rank++) {
      long pid = Long.parseLong(awaitLine(rank, "process "));
      ranks.add(
          launch.process().descendants().filter(it -> it.pid() == pid).findAny().orElseThrow());
    }
  }

  /** Returns the rest of the rank's first line that starts so. */
  String awaitLine(int rank, String start) throws Exception {
    String prefix = "[" + rank + "] " + start;
    Launch.await(prefix, () -> !launch.process().isAlive() || !lines(prefix).isEmpty());
    if (lines(prefix).isEmpty()) {
      throw new AssertionError("no line starts with '" + prefix + "' in " + launch.result());
    }
    return lines(prefix).getFirst().substring(prefix.length());
  }

  void kill(int rank) {
    assertThat(ranks.get(rank).destroyForcibly()).isTrue();
  }

  void signal(int rank, String name) throws Exception {
    String kill = "kill -" + name + " " + ranks.get(rank).pid();
    assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).as(kill).isZero();
  }

  /** Waits for the launcher, which must not leave a rank behind. */
  Launch.Result result() throws Exception {
    Launch.Result result = launch.result();
    assertThat(ranks).allMatch(Launch::hasEnded);
    return result;
  }

  private List<String> lines(String prefix) throws IOException {
    String out = launch.outSoFar();
    String whole = out.substring(0, out.lastIndexOf('\n') + 1);
    return whole.lines().filter(line -> line.startsWith(prefix)).toList();
  }

  @Override
  public void close() {
    launch.close();
    ranks.forEach(ProcessHandle::destroyForcibly);
  }
}
