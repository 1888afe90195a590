package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command as mpiexec starts it: with a rank in the environment and an open descriptor. */
class UnderLauncherTest {
  @TempDir Path folder;

  @Test
  void theProcessBecomesTheRankAndKeepsItsDescriptors() throws Exception {
    Files.writeString(folder.resolve("pmi"), "inherited");
    Files.writeString(folder.resolve("job.conf"), "unit = kg");
    Files.writeString(
        folder.resolve("App.java"),
        """
        void main(String[] arguments) throws IOException {
          var config = com.typesafe.config.ConfigFactory.load();
          IO.println(ProcessHandle.current().pid());
          IO.println(Files.readString(Path.of("/proc/self/fd", System.getenv("PMI_FD"))));
          IO.println(config.getString("weight") + config.getString("unit") + List.of(arguments));
          IO.println(getClass().getProtectionDomain().getCodeSource().getLocation().getPath());
          IO.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
        }
        """);

    try (Launch launch = asRank("run --config job.conf -Dweight=3 App.java 'a b' ''")) {
      var lines = launch.result().assertExit(0).out().lines().toList();

      assertThat(lines).startsWith("" + launch.process().pid(), "inherited", "3kg[a b, ]");
      assertThat(Path.of(lines.get(3))).as("the compiled classes").isAbsolute().doesNotExist();
      assertThat(lines.get(4)).contains("-XX:+UseSerialGC").doesNotContain("TieredStopAtLevel");
    }
  }

  @Test
  void placingRanksIsLeftToTheLauncher() throws Exception {
    try (Launch launch = asRank("example heat -n 4 --hosts localhost")) {
      assertThat(launch.result().assertExit(2).err()).contains("leave out -n and --hosts");
    }
  }

  private Launch asRank(String arguments) throws IOException {
    String script =
        "touch pmi; export PMI_RANK=0 PMI_SIZE=1 PMI_FD=9; exec \"$0\" " + arguments + " 9<pmi";
    return new Launch(Path.of("sh"), folder, "-c", script, Launch.SCRIPT.toString());
  }
}
