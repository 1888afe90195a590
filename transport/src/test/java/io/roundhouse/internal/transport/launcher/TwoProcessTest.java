package io.roundhouse.internal.transport.launcher;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.Slot;
import io.roundhouse.internal.transport.TestPort;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.meeting.Variables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class TwoProcessTest {
  @TempDir Path directory;

  @Test
  void sharedMemorySurvivesAKilledPeerAndLeavesNoFile() throws Exception {
    JobSecret secret = JobSecret.generate();
    try (RendezvousServer server = RendezvousServer.onLoopback(2, secret)) {
      Process echo = startEcho(server, secret);
      try (Bootstrap bootstrap =
              Bootstraps.fromEnvironment(
                  new Variables(server.environment(0)), TestPort.SETTINGS, () -> secret);
          ShmRank rank = new ShmRank(bootstrap)) {
        for (int index = 0; index < 300; index++) {
          expectEcho(rank, ("frame " + index).repeat(1 + index % 50).getBytes(UTF_8));
        }
        assertThat(writableSharedMappings(echo))
            .isNotEmpty()
            .allMatch(mapping -> mapping.matches(".*/memfd:roundhouse-rank-[01] \\(deleted\\)"));

        assertThat(echo.destroyForcibly().waitFor()).as("killed by SIGKILL").isEqualTo(137);
        assertThat(rank.inbox.nextLoss()).isEqualTo("rank 1: the connection was closed");
        assertThat(TestPort.trySend(rank.link, new byte[8])).isTrue();
        assertThat(directory).isEmptyDirectory();
      } finally {
        echo.destroyForcibly();
      }
    }
  }

  private static void expectEcho(ShmRank rank, byte[] bytes) {
    Slot granted = rank.port.port.receiveSlots().acquire();
    assertThat(TestPort.trySend(rank.link, bytes)).isTrue();
    assertThat(rank.awaitEvent()).isTrue();
    assertThat(rank.port.chunks.remove().slot()).isEqualTo(granted.index());
    assertThat(granted.memory().asSlice(0, bytes.length).toArray(JAVA_BYTE)).isEqualTo(bytes);
    rank.port.port.receiveSlots().release(granted);
  }

  private static List<String> writableSharedMappings(Process process) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps")).stream()
        .filter(line -> line.contains(" rw-s "))
        .toList();
  }

  private Process startEcho(RendezvousServer server, JobSecret secret) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + directory,
                "-cp",
                System.getProperty("java.class.path"),
                ShmRank.class.getName())
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(server.environment(1));
    Process process = builder.start();
    try (OutputStream input = process.getOutputStream()) {
      input.write((secret.toLine() + "\n").getBytes(UTF_8));
    }
    return process;
  }
}
