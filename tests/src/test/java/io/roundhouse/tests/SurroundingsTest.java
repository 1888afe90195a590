package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.transport.os.Signals;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What a program gets from its terminal, its signals, its children and its host under the launcher.
 */
class SurroundingsTest {
  private static final String REMOTE = "--hosts 127.0.0.1:2 --remote-shell 'sh -c \"exec sh\" -'";

  @TempDir Path folder;

  /** RUN stands for the command with its class path, and SUBJECT for the program. */
  private Launch shell(String script) throws IOException {
    String run =
        "'%s' run -J-XX:TieredStopAtLevel=1 -cp '%s'".formatted(Launch.SCRIPT, Launch.TEST_CLASSES);
    return new Launch(
        Path.of("/bin/sh"),
        folder,
        "-c",
        script.replace("RUN", run).replace("SUBJECT", "'" + Subject.class.getName() + "'"));
  }

  private Launch.Result resultOf(String script) throws Exception {
    try (Launch launch = shell(script)) {
      launch.process().getOutputStream().close();
      return launch.result();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", REMOTE})
  void aPromptShowsSignalsArriveAndAChildReadsTheInput(String where) throws Exception {
    try (Launch launch = shell("exec RUN " + where + " SUBJECT prompt")) {
      Launch.await("the prompt", () -> launch.outSoFar().endsWith("[0] name? "));
      assertThat(
              new ProcessBuilder("sh", "-c", "kill -USR1 " + launch.process().pid())
                  .start()
                  .waitFor())
          .isZero();
      launch.process().getOutputStream().write("Ada".getBytes(StandardCharsets.UTF_8));
      launch.process().getOutputStream().close();
      assertThat(launch.result().assertExit(0).out())
          .isEqualTo("[0] name? Ada\n[1] warned, and read nothing\n");
    }
  }

  @Test
  void linesThatComeInPiecesDoNotMix() throws Exception {
    assertThat(resultOf("RUN -n 3 SUBJECT dots").assertExit(0).out().lines())
        .hasSizeGreaterThanOrEqualTo(3)
        .allMatch(line -> line.matches("\\[(\\d)] \\1+"));
  }

  @Test
  void aRanksChildIsAJobOfItsOwnAndRanksShareTheMemory() throws Exception {
    assertThat(resultOf("RUN -n 4 SUBJECT parent").assertExit(0).out())
        .contains("[0] the child has 1 rank", "MaxRAMPercentage=18.75");
  }

  @ParameterizedTest
  @CsvSource({
    "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 SLURM_TASK_PID=1000000000, ''",
    "JOB_COMPLETION_INDEX=3, ''",
    "JOB_COMPLETION_INDEX=3 ROUNDHOUSE_SIZE=8, --standalone"
  })
  void aShellIsNoRank(String variables, String option) throws Exception {
    assertThat(
            resultOf(variables + " RUN -n 2 " + option + " SUBJECT nothing")
                .assertExit(0)
                .out()
                .lines())
        .containsExactlyInAnyOrder("[0] ran", "[1] ran");
  }

  @Test
  void theLastLineNamesTheRankThatAborted() throws Exception {
    assertThat(resultOf("RUN -n 3 SUBJECT abort").assertExit(5).err())
        .endsWith("roundhouse: rank 1 aborted the job with exit code 5\n");
  }

  @Test
  void mistakesAndAFullDiskAreNamed() throws Exception {
    assertThat(
            resultOf("RUN -Droundhouse.collectives.allreduce.algorithm=rung SUBJECT nothing")
                .assertExit(2)
                .err())
        .hasLineCount(1)
        .contains("unknown algorithm \"rung\"");
    assertThat(resultOf("LC_ALL=C RUN SUBJECT nothing -n 4 >/dev/full").assertExit(1).err())
        .contains("-n comes after", "cannot write standard output: No space left on device");
  }

  @Tag("large")
  @Test
  void aHealthyJobThatTimesOutReportsNoStall() throws Exception {
    assertThat(resultOf("RUN --timeout 8s SUBJECT slow").assertExit(124).err())
        .doesNotContain("stalled");
  }

  @Test
  void withoutALoggerWarningsReachStandardErrorAndADeniedUnsafeIsNamed() throws Exception {
    String java =
        "'%s/bin/java' -XX:TieredStopAtLevel=1 -cp \"$('%s' classpath | tr : '\\n' | grep -v slf4j-simple | paste -sd:):%s\" "
            .formatted(System.getProperty("java.home"), Launch.SCRIPT, Launch.TEST_CLASSES);
    assertThat(
            resultOf(
                    java
                        + "-Droundhouse.timeouts.stall-report=200ms -Droundhouse.timeouts.operation=1s SUBJECT stall")
                .err())
        .contains("WARN io.roundhouse.Stalls - Rank 0 is stalled in receive");
    assertThat(resultOf(java + "--sun-misc-unsafe-memory-access=deny SUBJECT stall").err())
        .contains("ConfigurationException", "--sun-misc-unsafe-memory-access=allow");
  }

  static final class Subject {
    static void main(String[] arguments) throws Exception {
      if (arguments[0].equals("nothing")) {
        IO.println("ran");
        return;
      }
      CountDownLatch warned = new CountDownLatch(1);
      Signals.handle("USR1", warned::countDown);
      try (Roundhouse job = Roundhouse.start()) {
        Communicator world = job.world();
        world.barrier().join();
        switch (arguments[0]) {
          case "prompt" -> prompt(world, warned);
          case "dots" -> {
            for (int i = 0; i < 4; i++) {
              IO.print(world.rank());
              Thread.sleep(80);
            }
            IO.println();
          }
          case "parent" -> parent(world);
          case "child" -> IO.println("the child has " + world.size() + " rank");
          case "abort" -> {
            if (world.rank() == 1) {
              job.abort(5);
            }
            world.barrier().join();
          }
          case "slow" -> {
            while (true) {
              Thread.sleep(150L * world.rank());
              world.barrier().join();
            }
          }
          default -> world.receive(0, 0).join();
        }
      }
    }

    private static void prompt(Communicator world, CountDownLatch warned) throws Exception {
      if (world.rank() == 0) {
        IO.print("name? ");
      }
      warned.await();
      String input =
          new ProcessBuilder("cat")
              .redirectInput(ProcessBuilder.Redirect.INHERIT)
              .start()
              .inputReader()
              .readAllAsString();
      if (world.rank() == 0) {
        IO.println(input);
      }
      world.barrier().join();
      if (world.rank() == 1) {
        IO.println("warned, and read " + (input.isEmpty() ? "nothing" : input));
      }
    }

    private static void parent(Communicator world) throws Exception {
      if (world.rank() == 0) {
        IO.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Subject.class.getName(),
                "child")
            .inheritIO()
            .start()
            .waitFor();
      }
    }
  }
}
