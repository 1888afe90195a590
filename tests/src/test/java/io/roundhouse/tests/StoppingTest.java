package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoppingTest {
  @TempDir Path folder;

  @Test
  void theFirstFailureStopsTheOthersAndGivesItsExitCode() throws Exception {
    try (Launch launch = start(Programs.RankOneExits.class, "-n", "3")) {
      assertThat(launch.result().assertExit(7).err())
          .isEqualTo("roundhouse: rank 1 failed with exit code 7\n");
    }
  }

  @Test
  void anExceptionFromMainFailsTheJobThoughOtherThreadsLive() throws Exception {
    try (Launch launch = start(Programs.RankOneThrows.class)) {
      assertThat(launch.result().assertExit(1).err())
          .contains("[1] Exception in thread \"main\" java.lang.IllegalStateException: the first")
          .endsWith("roundhouse: rank 1 failed with exit code 1\n");
    }
  }

  @Test
  void keepGoingLetsTheOthersFinish() throws Exception {
    try (Launch launch = start(Programs.OutlivesRankOne.class, "--keep-going")) {
      assertThat(launch.result().assertExit(7).out()).isEqualTo("[0] still here\n");
    }
  }

  @Test
  void theTimeoutStopsTheJob() throws Exception {
    try (Launch launch = start(Programs.Sleeps.class, "--timeout", "200ms")) {
      assertThat(launch.result().assertExit(124).err()).contains("timed out after 0.2 s");
    }
  }

  @Tag("large")
  @Test
  void theTimeoutSaysWhatTheRanksWaitFor() throws Exception {
    try (Launch launch = start(Programs.Deadlocks.class, "--timeout", "12s")) {
      assertThat(launch.result().assertExit(124).err())
          .containsOnlyOnce(
              "barrier #1 on world: rank 0 entered; rank 1 has not, and waits in receive(source 0, tag 5)");
    }
  }

  @Tag("large")
  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void survivorsShrinkAndFinishWithTheRightAnswer(String transport) throws Exception {
    var result =
        Launch.run(
            folder,
            "example",
            "survive",
            "-n",
            "4",
            "--keep-going",
            "--kill",
            "0,2",
            "-Droundhouse.transports=" + transport);
    assertThat(result.assertExit(137).out()).contains("2 of 4 ranks found 78498 primes");
  }

  @Test
  void theFarmGivesTheAnswerOfOneRankAfterTwoWorkersAreKilled() throws Exception {
    var alone = Launch.run(folder, "example", "farm", "-n", "1", "--tasks", "30");
    var result =
        Launch.run(
            folder, "example", "farm", "-n", "4", "--tasks", "30", "--keep-going", "--kill", "1,3");

    assertThat(result.assertExit(137).out())
        .startsWith("30 throws")
        .isEqualTo(alone.assertExit(0).out());
    assertThat(result.err())
        .contains("worker 1 has died", "worker 3 has died", "failed, and the others finished");
  }

  @Test
  void abortEndsEveryRankAlsoWhenTheLauncherWouldKeepGoing() throws Exception {
    Files.writeString(
        folder.resolve("Abort.java"),
        """
            void main() throws Exception {
              var job = io.roundhouse.Roundhouse.start();
              if (job.world().rank() == 1) {
                job.abort(7);
              }
              Thread.sleep(600_000);
            }
            """);

    var result = Launch.run(folder, "run", "-n", "3", "--keep-going", "Abort.java");

    assertThat(result.assertExit(7).err()).contains("Rank 1 aborts the job with exit code 7");
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "KILL, 137"})
  void aSignalToTheLauncherLeavesNoOrphan(String signal, int exitCode) throws Exception {
    try (Launch launch = start(Programs.Stubborn.class)) {
      Launch.await("both ranks are ready", () -> launch.outSoFar().lines().count() == 2);
      List<ProcessHandle> family = launch.process().descendants().toList();
      try {
        assertThat(family).as("two ranks, each with a child").hasSize(4);
        String kill = "kill -" + signal + " " + launch.process().pid();
        assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).isZero();

        launch.result().assertExit(exitCode);
        Launch.await("all have ended", () -> family.stream().allMatch(Launch::hasEnded));
      } finally {
        family.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private Launch start(Class<?> program, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of("run", "-cp", Launch.TEST_CLASSES));
    arguments.addAll(List.of(options));
    arguments.add(program.getName());
    return new Launch(Launch.SCRIPT, folder, arguments.toArray(String[]::new));
  }
}
