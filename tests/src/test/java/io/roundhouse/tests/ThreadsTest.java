package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks that share a JVM, through the real command. */
class ThreadsTest {
  @TempDir Path folder;

  private Launch.Result run(String source, String... options) throws Exception {
    Files.writeString(folder.resolve("App.java"), "import io.roundhouse.*;\n" + source);
    return Launch.run(
        folder,
        Stream.of(Stream.of("run"), Stream.of(options), Stream.of("App.java"))
            .flatMap(part -> part)
            .toArray(String[]::new));
  }

  private Launch.Result inShell(String script) throws Exception {
    try (Launch launch =
        new Launch(Path.of("sh"), folder, "-c", script, Launch.SCRIPT.toString())) {
      return launch.result();
    }
  }

  @Test
  void eachRankHasItsOwnFieldsStreamsAndEnd() throws Exception {
    Files.writeString(
        folder.resolve("App.java"),
        """
        import io.roundhouse.*;
        static int own;
        record Parcel(int from) implements Serializable {}
        void main() throws Exception {
          Roundhouse job = Roundhouse.start();
          Communicator world = job.world();
          own += world.rank() + 1;
          Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook " + own)));
          Thread.setDefaultUncaughtExceptionHandler((_, e) -> IO.println(e.getMessage() + own));
          long processes = world.objects(Codec.serializable(Long.class))
              .allgather(ProcessHandle.current().pid()).join().stream().distinct().count();
          Parcel parcel = world.objects(Codec.serializable(Parcel.class)).broadcast(new Parcel(own), 1).join();
          IO.println("own %d, %d JVMs, %s, read %s, variable %s"
              .formatted(own, processes, parcel, IO.readln(), System.getenv("ROUNDHOUSE_RANK")));
          Thread.ofVirtual().start(() -> System.out.println("virtual " + own)).join();
          Thread.ofPlatform().start(() -> { throw new IllegalStateException("thrown "); }).join();
          ForkJoinPool.commonPool().submit(() -> System.out.println("pool " + own)).get();
          world.barrier().thenRun(() -> System.out.println("callback " + own)).toCompletableFuture().join();
          job.close();
          if (own == 1) {
            System.exit(0);
          }
          new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(300_000_000);
            System.err.print("late " + own);
          }).start();
        }
        """);
    var result =
        inShell("echo typed | \"$0\" run -J-XX:TieredStopAtLevel=1 -n 5 --ranks-per-jvm 3 App.java")
            .assertExit(0);

    for (int rank = 0; rank < 5; rank++) {
      String prefix = "[" + rank + "] ";
      int own = rank + 1;
      assertThat(
              result
                  .out()
                  .lines()
                  .filter(line -> line.startsWith(prefix))
                  .map(line -> line.substring(prefix.length())))
          .containsExactly(
              "own %d, 2 JVMs, Parcel[from=2], read %s, variable %d"
                  .formatted(own, rank == 0 ? "typed" : null, rank),
              "virtual " + own,
              "thrown " + own,
              "pool " + own,
              "callback " + own,
              "hook " + own);
    }
    assertThat(result.out()).hasLineCount(30);
    assertThat(result.err().lines().skip(1))
        .containsExactlyInAnyOrder("[1] late 2", "[2] late 3", "[3] late 4", "[4] late 5");
  }

  @Test
  void theRankThatThrowsIsNamedAndEndsTheJob() throws Exception {
    var result =
        Launch.run(
                folder,
                "run",
                "-n",
                "3",
                "--ranks-per-jvm",
                "all",
                "-cp",
                Launch.TEST_CLASSES,
                Programs.RankOneThrows.class.getName())
            .assertExit(1);

    assertThat(result.err())
        .contains(
            "[1] Exception in thread \"rank-1\" java.lang.IllegalStateException: the first cause")
        .endsWith("roundhouse: rank 1 failed with exit code 1\n");
  }

  @Test
  void theOthersGoOnWithoutARankThatExitsAndWithoutAJvmThatDies() throws Exception {
    var result =
        run(
                """
        void main() {
          try (Roundhouse job = Roundhouse.start()) {
            Communicator team = job.world();
            int self = team.rank();
            for (int victim : new int[] {3, 1}) {
              team.barrier().join();
              team.agree(1).join();
              if (self == victim && victim == 3) Runtime.getRuntime().halt(9);
              if (self == victim) System.exit(4);
              while (team.size() > victim / 2 + 3) {
                team.nextFailure(Set.of()).join();
                team = team.shrink().join();
              }
              IO.println("sum " + team.allreduce(self, Reduction.SUM).join());
            }
          }
        }
        """,
                "-n",
                "6",
                "--ranks-per-jvm",
                "2",
                "--keep-going")
            .assertExit(9);

    assertThat(result.out().lines())
        .containsExactlyInAnyOrder(
            "[0] sum 10",
            "[1] sum 10",
            "[4] sum 10",
            "[5] sum 10",
            "[0] sum 9",
            "[4] sum 9",
            "[5] sum 9");
    assertThat(result.err())
        .contains(
            "ranks [2, 3] failed with exit code 9: the whole JVM has ended",
            "rank 1 failed with exit code 4");
  }

  @Test
  void whatRanksCannotHaveApartIsAnErrorThatSaysSo() throws Exception {
    assertThat(
            run(
                    "void main() { System.setProperty(\"mine\", System.getenv(\"ROUNDHOUSE_RANK\")); }",
                    "--ranks-per-jvm",
                    "all")
                .assertExit(1)
                .err())
        .contains("give the system property mine different values, but they share a JVM");
    assertThat(
            run(
                    """
        void main() throws Exception {
          Communicator world = Roundhouse.start().world();
          if (world.rank() == 1) System.class.getMethod("exit", int.class).invoke(null, 0);
          world.barrier().join();
        }
        """,
                    "--ranks-per-jvm",
                    "all")
                .assertExit(1)
                .err())
        .contains("rank 1 has ended all ranks of its JVM");
  }

  @Test
  void theMpiPackageIsEachRanksOwn() throws Exception {
    var result =
        run(
                """
        import mpi.MPI;
        void main(String[] arguments) throws Exception {
          MPI.Init(arguments);
          int[] sum = new int[1];
          MPI.COMM_WORLD.Allreduce(new int[] {MPI.COMM_WORLD.Rank()}, 0, sum, 0, 1, MPI.INT, MPI.SUM);
          MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
          IO.println(MPI.COMM_WORLD.getRank() + " has " + sum[0]);
          MPI.Finalize();
          System.exit(0);
        }
        """,
                "-n",
                "3",
                "--ranks-per-jvm",
                "all")
            .assertExit(0);

    assertThat(result.out().lines())
        .containsExactlyInAnyOrder("[0] 0 has 9", "[1] 1 has 9", "[2] 2 has 9");
  }

  @Test
  void aTimeoutSaysWhatEachRankWaitsForAndLeavesATimeline() throws Exception {
    var result =
        run(
                """
        void main() {
          Communicator world = Roundhouse.start().world();
          world.barrier().join();
          (world.rank() == 0 ? world.barrier() : world.receive(0, 5)).join();
        }
        """,
                "--ranks-per-jvm",
                "all",
                "--timeout",
                "6s",
                "--trace",
                "job.json")
            .assertExit(124);

    assertThat(result.err())
        .contains("receive(source 0, tag 5)", "stopped ranks [0, 1]", "the timeline of 2 rank(s)");
  }

  @Test
  void aTaskOfAnotherLauncherBecomesSeveralRanks() throws Exception {
    String task =
        "PMI_RANK=0 PMI_SIZE=1 \"$0\" example heat -J-XX:TieredStopAtLevel=1 --size 32 --steps 2 --ranks-per-jvm ";

    assertThat(inShell(task + 3).assertExit(0).out()).contains("ranks: 3,");
    assertThat(inShell(task + "all").assertExit(2).err()).contains("each task is a JVM");
  }

  @Test
  void anOptionOfTheUsersWinsHoweverTheJvmIsStarted() throws Exception {
    Files.writeString(
        folder.resolve("App.java"),
        """
        void main() {
          IO.println(java.lang.management.ManagementFactory
              .getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class)
              .getVMOption("UseCondCardMark").getValue());
        }
        """);
    String run = "\"$0\" run -J-XX:-UseCondCardMark --no-prefix --ranks-per-jvm 2 App.java";

    for (String way :
        List.of("", "PMI_RANK=0 PMI_SIZE=1 ", "\"$(dirname \"$0\")/tests/lab/as-macos\" ")) {
      assertThat(inShell(way + run).assertExit(0).out().lines())
          .as(way)
          .containsExactly("false", "false");
    }
  }

  /** As on macOS. The lab's portable-tests run more this way. */
  @Test
  void offLinuxRanksAreThreadsAndNeedNoNativeAccess() throws Exception {
    Files.writeString(
        folder.resolve("App.java"),
        """
        import io.roundhouse.*;
        void main() {
          try (Roundhouse job = Roundhouse.start()) {
            double[] data = new double[200_000];
            Arrays.fill(data, job.world().rank());
            job.world().allreduce(Buffer.of(data), Reduction.SUM).join();
            IO.println(data[199_999] + " on " + job.rails().getFirst().transport());
          }
        }
        """);
    String elsewhere = "\"$(dirname \"$0\")/tests/lab/as-macos\" \"$0\" run ";

    assertThat(inShell(elsewhere + "-n 3 App.java").assertExit(0).out().lines())
        .containsExactlyInAnyOrder(
            "[0] 3.0 on in-process", "[1] 3.0 on in-process", "[2] 3.0 on in-process");
    assertThat(inShell(elsewhere + "--ranks-per-jvm 1 App.java").assertExit(2).err())
        .contains("a job of several processes needs Linux. On Mac OS X,");
  }
}
