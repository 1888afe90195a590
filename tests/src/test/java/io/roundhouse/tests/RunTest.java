package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
  @TempDir Path folder;

  @Test
  void runsACompactSourceFileWithItsSiblingsAndSettings() throws Exception {
    Files.writeString(
        folder.resolve("Label.java"), "class Label { static String SUM = \"sum \"; }");
    Files.writeString(
        folder.resolve("my settings.conf"), "roundhouse.transports = [shm], unit = kg");
    Files.writeString(
        folder.resolve("Sum.java"),
        """
        \uFEFFimport io.roundhouse.*;
        void main() {
          try (Roundhouse job = Roundhouse.start()) {
            int sum = job.world().allreduce(job.world().rank() + 1, Reduction.SUM).join();
            IO.println(Label.SUM + sum + com.typesafe.config.ConfigFactory.load().getString("unit"));
          }
        }
        """
            .replace("\n", "\r\n"));

    var result =
        Launch.run(folder, "run", "--config", "my settings.conf", "Sum.java").assertExit(0);

    assertThat(result.out().lines()).containsExactlyInAnyOrder("[0] sum 3kg", "[1] sum 3kg");
    assertThat(result.err()).hasLineCount(1).contains("2 ranks on 1 host(s); rank 0 uses shm");
  }

  @Test
  void passesArgumentsAndOutputUnchanged() throws Exception {
    Files.writeString(folder.resolve("file"), "expanded");
    String echo = Programs.Echo.class.getName();
    var result =
        Launch.run(
                folder,
                "run",
                "-Dcolour=a b=c",
                "-J-XX:+UseParallelGC",
                "-cp",
                Launch.TEST_CLASSES,
                echo,
                "-n",
                "9",
                "--",
                "@file",
                "",
                "--help",
                "\"$HOME\" *")
            .assertExit(0);

    assertThat(result.out().split("\n", -1)).hasSize(7);
    for (String prefix : List.of("[0] ", "[1] ")) {
      assertThat(result.out())
          .containsSubsequence(
              prefix + "[-n, 9, --, @file, , --help, \"$HOME\" *]\n",
              prefix + "a b=c -1\n",
              prefix + "e\u00ff\r\0d\n");
      assertThat(result.err()).contains(prefix + "roundhouse: on standard error\n");
    }
  }

  @Test
  void runsAJarBuiltAgainstThePrintedClassPathThroughALink() throws Exception {
    Path home = Files.createDirectory(folder.resolve("a b"));
    Path link = Files.createSymbolicLink(home.resolve("rh"), Launch.SCRIPT);
    Path source = home.resolve("App.java");
    Files.writeString(source, "void main() { IO.println(io.roundhouse.ElementType.INT); }");
    String classPath = Launch.run(home, "classpath").assertExit(0).out().strip();
    assertThat(List.of(classPath.split(":")))
        .filteredOn(entry -> entry.endsWith(".jar"))
        .map(jar -> Path.of(jar).getFileName().toString())
        .as("the library's jars, and none that only the command uses")
        .allMatch(
            name ->
                name.matches(
                    "(agrona|akka|config|error_prone_annotations|jspecify|scala|slf4j)-.*"));
    tool("javac", "-cp", classPath, source.toString());
    tool("jar", "cfe", home + "/app.jar", "App", "-C", home.toString(), "App.class");

    try (Launch launch = new Launch(link, home, "run", "-n", "1", "app.jar")) {
      assertThat(launch.result()).isEqualTo(new Launch.Result(0, "[0] INT\n", ""));
    } finally {
      Files.delete(link);
    }
  }

  @Test
  void reportsACompileErrorOnce() throws Exception {
    Files.writeString(folder.resolve("Bad.java"), "void main() { int x = }");

    var result = Launch.run(folder, "run", "-n", "4", "Bad.java").assertExit(2);

    assertThat(result.err()).containsOnlyOnce("Bad.java:1: error").contains("does not compile");
  }

  @Test
  void warnsOfADroppedRequestAndOfASettingWithoutItsPrefix() throws Exception {
    Files.writeString(
        folder.resolve("Hasty.java"),
        """
      import io.roundhouse.*;
      void main() {}
      void work(Communicator world) {
        world.allreduce(Buffer.of(new int[1]), Reduction.SUM);
        Request.all(List.of(world.barrier()));
        world.barrier().join();
        world.barrier().thenRun(() -> {});
        var _ = world.barrier();
      }
      """);

    var result =
        Launch.run(
                folder,
                "run",
                "-np",
                "1",
                "-Dtimeouts.operation=5s",
                "-Dprofile=mine",
                "-Dodd..key=1",
                "Hasty.java")
            .assertExit(0);

    assertThat(result.err().lines().filter(line -> line.contains("nothing waits for this")))
        .satisfiesExactly(
            line -> assertThat(line).contains("Hasty.java:4: warning"),
            line -> assertThat(line).contains("Hasty.java:5: warning"));
    assertThat(result.err())
        .containsOnlyOnce("Did you mean")
        .contains("-Droundhouse.timeouts.operation?");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
