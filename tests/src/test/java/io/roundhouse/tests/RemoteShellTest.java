package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The hosts are loopback addresses, and the remote shell is a script that stays on this machine.
 */
class RemoteShellTest {
  /** Like ssh, it starts elsewhere with a new environment, and passes on no signal. */
  private static final String LIKE_SSH =
      """
      echo "$*" >>logins
      shift
      printf 'a login script speaks'
      cd / && env -i PATH="$PATH" sh -c "$*"
      exit
      """;

  @TempDir Path folder;

  @Test
  void ranksGetTheirArgumentsFolderAndClassesAndJoinOneJob() throws Exception {
    Files.writeString(folder.resolve("hosts"), "localhost\r\nme@127.0.0.2 slots=1");
    Files.writeString(
        folder.resolve("App.java"),
        """
        import io.roundhouse.*;
        void main(String[] arguments) {
          try (Roundhouse job = Roundhouse.start()) {
            IO.println("sum " + job.world().allreduce(1, Reduction.SUM).join());
            IO.println(String.join("|", arguments).replace("\\n", "<newline>"));
            IO.println(Path.of("").toAbsolutePath() + " " + System.getenv("ROUNDHOUSE_RENDEZVOUS").replaceAll(":\\\\d+", ""));
          }
        }
        """);

    try (Launch launch =
        start(
            LIKE_SSH,
            "--hostfile=hosts",
            "App.java",
            "a  b",
            "",
            "it's \"$HOME\" `id` \\ !*",
            "x\n}\n",
            "%s")) {
      String out = launch.result().assertExit(0).out();

      for (String prefix : List.of("[0] ", "[1] ")) {
        assertThat(out.lines())
            .containsSubsequence(
                prefix + "sum 2",
                prefix + "a  b||it's \"$HOME\" `id` \\ !*|x<newline>}<newline>|%s",
                prefix + folder.toRealPath() + " 127.0.0.1");
      }
    }
    assertThat(folder.resolve("logins")).hasContent("me@127.0.0.2 sh");
  }

  @Test
  void aRemoteShellThatStartsNothingIsReportedWithItsHost() throws Exception {
    try (Launch launch = start("echo 'no such key' >&2", Programs.Sleeps.class, "127.0.0.2")) {
      assertThat(launch.result().assertExit(1).err().lines())
          .containsExactly(
              "[0] no such key",
              "roundhouse: cannot start rank 0 on 127.0.0.2: the remote shell ended with exit code 0");
    }
  }

  @Test
  void aHostTakesEightLoginsAtOnce() throws Exception {
    String slow = "echo $1 >>logins; until [ -e go ]; do sleep 0.1; done; exit 255";
    Path logins = Files.createFile(folder.resolve("logins"));
    try (Launch launch =
        start(slow, Programs.Sleeps.class, "127.0.0.2:10,127.0.0.3", "--keep-going")) {
      Launch.await(
          "both hosts are tried",
          () -> Files.readString(logins).contains(".3") && Files.readAllLines(logins).size() >= 9);
      assertThat(Files.readAllLines(logins)).hasSize(9);
      Files.createFile(folder.resolve("go"));

      assertThat(launch.result().assertExit(255).err().lines()).hasSize(11);
    }
  }

  @Test
  void aRemoteRankRunsItsHooksWhenStoppedAndEndsWithTheLauncher() throws Exception {
    try (Launch launch = start(LIKE_SSH, Programs.SlowToStop.class, "127.0.0.2")) {
      Launch.await("the rank is ready", () -> launch.outSoFar().contains("ready"));
      List<ProcessHandle> family = launch.process().descendants().toList();
      try {
        launch.process().destroy();
        Launch.await("its hook runs", () -> launch.outSoFar().contains("stopping"));
        launch.process().destroyForcibly();

        Launch.await("all have ended", () -> family.stream().allMatch(Launch::hasEnded));
      } finally {
        family.forEach(ProcessHandle::destroyForcibly);
      }
    }
  }

  private Launch start(String shell, Class<?> program, String hosts, String... options)
      throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("--hosts", hosts, "-cp", Launch.TEST_CLASSES, program.getName()));
    return start(shell, arguments.toArray(String[]::new));
  }

  private Launch start(String shell, String... arguments) throws IOException {
    Files.writeString(folder.resolve("my shell"), shell);
    List<String> all = new ArrayList<>(List.of("run", "--remote-shell", "sh 'my shell'"));
    all.addAll(List.of(arguments));
    return new Launch(Launch.SCRIPT, folder, all.toArray(String[]::new));
  }
}
