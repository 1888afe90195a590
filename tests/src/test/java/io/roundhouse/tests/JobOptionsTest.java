package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.os.Affinity;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard input, and the options that help to debug a job. */
class JobOptionsTest {
  private static final String PROGRAM = Subject.class.getName();

  /** It stands for ssh, so that a rank on this host goes through the script for remote ones. */
  private static final String REMOTE = "--hosts 127.0.0.1:2 --remote-shell 'sh -c \"exec sh\" -'";

  @TempDir Path folder;

  private Launch.Result shell(String script) throws Exception {
    String command =
        script
            .replace(
                "RUN",
                "'"
                    + Launch.SCRIPT
                    + "' run -J-XX:TieredStopAtLevel=1 -cp '"
                    + Launch.TEST_CLASSES
                    + "'")
            .replace("PROGRAM", "'" + PROGRAM + "'");
    try (Launch launch = new Launch(Path.of("/bin/sh"), folder, "-c", command)) {
      return launch.result();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", REMOTE})
  void rankZeroReadsTheLaunchersInputOnce(String where) throws Exception {
    byte[] input = new byte[105_000];
    new Random(1).nextBytes(input);
    Files.write(folder.resolve("input"), input);
    var result = shell("cat input | RUN --list-ranks " + where + " PROGRAM read").assertExit(0);
    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(
            "[0] " + Subject.digest(input), "[1] " + Subject.digest(new byte[0]));
    Matcher listed = Pattern.compile("rank 0 is process (\\d+) on ").matcher(result.err());
    assertThat(listed.find()).isTrue();
    assertThat(result.err())
        .contains("[0] before the input, after it in " + listed.group(1) + "\n");
  }

  @Test
  void inputThatNobodyReadsIsLeftAndEachRankGetsItsOwnOptions() throws Exception {
    var result =
        shell(
                "echo left | { RUN --no-prefix --bind cores --rank-option 1=-Dcolour=red PROGRAM describe; cat; }")
            .assertExit(0);
    BitSet all = Affinity.ofThisThread();
    assertThat(result.out().lines())
        .hasSize(3)
        .contains("left")
        .anyMatch(line -> line.startsWith("null "))
        .anyMatch(line -> line.startsWith("red "));
    assertThat(
            result
                .out()
                .lines()
                .limit(2)
                .mapToInt(line -> Integer.parseInt(line.split(" ", 3)[1]))
                .sum())
        .isEqualTo(Math.max(2, all.cardinality()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", REMOTE})
  void aRankWithSeveralCoresGetsTheParallelCollector(String where) throws Exception {
    assertThat(shell("RUN -n 1 " + where + " PROGRAM describe").assertExit(0).out())
        .contains(Runtime.getRuntime().availableProcessors() > 1 ? "PS Scavenge" : "Copy");
  }

  @Tag("large")
  @Test
  void aShutdownHookMayTakeAsLongAsTheGrace() throws Exception {
    var result =
        Launch.run(folder, "run", "--grace", "20s", "-cp", Launch.TEST_CLASSES, PROGRAM, "hook")
            .assertExit(3);
    assertThat(result.out()).contains("the hook has finished");
  }

  @Tag("large")
  @Test
  void aJobThatKeepsGoingAndThenTimesOutSaysSoAndStallReportsNameProcesses() throws Exception {
    var result =
        Launch.run(
                folder,
                "run",
                "-n",
                "3",
                "--keep-going",
                "--timeout",
                "15s",
                "-cp",
                Launch.TEST_CLASSES,
                PROGRAM,
                "stall")
            .assertExit(124);
    assertThat(result.err())
        .contains("rank 2 failed", "timed out")
        .containsPattern("is stalled in .*world rank 1 is process \\d+ on ")
        .doesNotContain("the others finished");
  }

  @Test
  void jdbAttachesToTheRankThatWaitsForIt() throws Exception {
    try (Launch launch =
        new Launch(
            Launch.SCRIPT,
            folder,
            "run",
            "--debug",
            "1",
            "-cp",
            Launch.TEST_CLASSES,
            PROGRAM,
            "describe")) {
      Pattern hint =
          Pattern.compile("rank 1, process \\d+ on .* jdb -attach (127\\.0\\.0\\.1:\\d+)");
      Launch.await("the port", () -> hint.matcher(launch.errSoFar()).find());
      String address = hint.matcher(launch.errSoFar()).results().findFirst().orElseThrow().group(1);
      assertThat(launch.outSoFar()).doesNotContain("[1]");
      try (Launch jdb =
          new Launch(
              Path.of(System.getProperty("java.home"), "bin", "jdb"), folder, "-attach", address)) {
        Launch.await("jdb's prompt", () -> jdb.outSoFar().contains("main[1]"));
        jdb.process().getOutputStream().write("cont\n".getBytes(StandardCharsets.UTF_8));
        jdb.process().getOutputStream().flush();
        assertThat(launch.result().assertExit(0).out()).contains("[1] null");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--debug, 2, ranks 0 to 1",
    "--bind, sockets, takes cores",
    "--rank-option, -Xmx1g, 0=-Xmx8g"
  })
  void aWrongValueIsRefused(String option, String value, String words) throws Exception {
    assertThat(
            Launch.run(folder, "run", option, value, "-cp", Launch.TEST_CLASSES, PROGRAM)
                .assertExit(2)
                .err())
        .contains(words);
  }

  @Test
  void anUnknownLaunchersRankIsNotTakenForAJobOfOne() throws Exception {
    var result =
        shell(
            "PMIX_RANK=1 '"
                + Path.of(System.getProperty("java.home"), "bin", "java")
                + "' -cp \"$('"
                + Launch.SCRIPT
                + "' classpath):"
                + Launch.TEST_CLASSES
                + "\" PROGRAM stall");
    assertThat(result.assertExit(1).err())
        .contains("PMIX_RANK is set", "ROUNDHOUSE_RANK=$PMIX_RANK");
  }

  @Tag("large")
  @Test
  void checkTestsTheRailsWithinAHost() throws Exception {
    assertThat(Launch.run(folder, "check").assertExit(0).out())
        .containsPattern("shm +1 of 1")
        .containsPattern("tcp lo +1 of 1")
        .contains("Nothing is broken");
  }

  static final class Subject {
    static String digest(byte[] bytes) {
      CRC32 sum = new CRC32();
      sum.update(bytes);
      return bytes.length + " bytes, " + sum.getValue();
    }

    static void main(String[] arguments) throws IOException {
      switch (arguments[0]) {
        case "read" -> {
          System.err.print("before the input, ");
          IO.println(digest(System.in.readAllBytes()));
          System.err.println("after it in " + ProcessHandle.current().pid());
        }
        case "describe" ->
            IO.println(
                System.getProperty("colour")
                    + " "
                    + Affinity.ofThisThread().cardinality()
                    + " "
                    + ManagementFactory.getGarbageCollectorMXBeans().stream()
                        .map(it -> it.getName())
                        .toList());
        case "hook" -> hook(Roundhouse.start().world());
        default -> stall(Roundhouse.start().world());
      }
    }

    private static void hook(Communicator world) {
      if (world.rank() == 0) {
        Runtime.getRuntime()
            .addShutdownHook(
                new Thread(
                    () -> {
                      Uninterruptibly.await(() -> Thread.sleep(6000));
                      IO.println("the hook has finished");
                    }));
      }
      world.barrier().join();
      if (world.rank() == 1) {
        System.exit(3);
      }
      Uninterruptibly.await(() -> Thread.sleep(600_000));
    }

    private static void stall(Communicator world) {
      world.barrier().join();
      if (world.rank() == 2) {
        System.exit(3);
      }
      world.receive(1 - world.rank(), 0).join();
    }
  }
}
