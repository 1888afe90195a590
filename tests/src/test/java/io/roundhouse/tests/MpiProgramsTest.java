package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs that say {@code import mpi.*}, under the launcher. */
class MpiProgramsTest {
  private static final Path PROGRAMS = Launch.SCRIPT.resolveSibling("mpi/src/test/java/programs");
  private static final String MPJ = PROGRAMS.resolve("mpj/MpjSuite.java").toString();
  private static final String LIFECYCLE = PROGRAMS.resolve("openmpi/Lifecycle.java").toString();

  @TempDir Path folder;

  @Test
  void theMpjDialectPassesItsChecks() throws Exception {
    assertThat(Launch.run(folder, "run", "-n", "4", MPJ).assertExit(0).out().lines())
        .hasSize(4)
        .allMatch(line -> line.endsWith("has passed"));
  }

  @Test
  void aRankThatForgetsFinalizeLosesNoMessage() throws Exception {
    assertThat(Launch.run(folder, "run", LIFECYCLE, "forget").assertExit(0).out())
        .contains("[1] done");
  }

  @Test
  void abortGivesItsCode() throws Exception {
    assertThat(Launch.run(folder, "run", MPJ, "now", "abort").assertExit(9).out()).isEmpty();
  }

  @Test
  void anErrorIsThrownAndTheJvmsSerialisationFilterHolds() throws Exception {
    var result =
        Launch.run(folder, "run", "-Djdk.serialFilter=!java.util.Random", LIFECYCLE, "catch");
    assertThat(result.assertExit(0).out())
        .contains(
            "[true, true, false, true, 3.1, Roundhouse, true, 2, 2, MPI_COMM_WORLD, 1]",
            "caught: ",
            "REJECTED");
  }

  @ParameterizedTest
  @CsvSource({"fatal, 3, REJECTED", "call, 4, with the code 4"})
  void aFatalHandlerEndsTheJobWithTheErrorsClass(String way, int code, String words)
      throws Exception {
    var result =
        Launch.run(folder, "run", "-Djdk.serialFilter=!java.util.Random", LIFECYCLE, way)
            .assertExit(code);
    assertThat(result.err()).contains(words);
    assertThat(result.out()).doesNotContain("caught");
  }

  @Test
  void aProgramKeepsItsOwnMpiPackageAndGetsNoPartOfOurs() throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("mpi")).resolve("MPI.java"),
        "package mpi; public class MPI { public static String whose = \"mine\"; }");
    Files.setLastModifiedTime(folder.resolve("mpi/MPI.java"), FileTime.fromMillis(0));
    Files.writeString(
        folder.resolve("App.java"),
        "void main() { IO.println(mpi.MPI.whose + ClassLoader.getSystemResource(\"mpi/Comm.class\")); }");
    assertThat(Launch.run(folder, "run", "-n", "1", "App.java").assertExit(0).out())
        .isEqualTo("[0] minenull\n");
  }

  @Test
  void anOldLibraryOnTheClassPathGivesWay() throws Exception {
    Path old = Files.createDirectories(folder.resolve("old/mpi"));
    Files.writeString(
        old.resolve("MPI.java"),
        "package mpi; public class MPI { Intracomm world; } class Intracomm {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, old.resolve("MPI.java").toString()))
        .isZero();
    Files.delete(old.resolve("MPI.java"));
    Files.writeString(
        folder.resolve("App.java"),
        "import mpi.*; import mpjdev.*; void main(String[] a) { MPI.Init(a); IO.println(MPI.COMM_WORLD.Size()); MPI.Finalize(); }");
    assertThat(Launch.run(folder, "run", "-cp", "old", "App.java").assertExit(0).out())
        .contains("[0] 2", "[1] 2");
  }

  @Test
  void aRankMayPollOneThatHasFinishedStartAgainAndExitWithoutLosingACopy() throws Exception {
    Files.writeString(
        folder.resolve("App.java"),
        """
     import mpi.*;
     void main(String[] arguments) throws Exception {
       MPI.Init(arguments);
       Comm world = MPI.COMM_WORLD;
       world.send(new int[1], 1, MPI.INT, 1 - world.getRank(), 7);
       for (int i = 0; i < 20 * world.getRank(); i++, Thread.sleep(20)) {
         world.iProbe(0, 8);
       }
       MPI.Finalize();
       MPI.Init(arguments);
       int[] data = new int[30_000];
       if (world.getRank() == 0) {
         data[29_999] = 42;
         world.send(data, data.length, MPI.INT, 1, 7);
         System.exit(0);
       }
       Thread.sleep(3000);
       world.recv(data, data.length, MPI.INT, 0, 7);
       IO.println(data[29_999]);
       MPI.Finalize();
     }
     """);
    assertThat(
            Launch.run(folder, "run", "-Droundhouse.timeouts.close=0", "App.java")
                .assertExit(0)
                .out())
        .isEqualTo("[1] 42\n");
  }
}
