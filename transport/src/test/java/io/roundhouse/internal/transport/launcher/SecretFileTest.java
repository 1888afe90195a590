package io.roundhouse.internal.transport.launcher;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.transport.meeting.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretFileTest {
  private static final String PHRASE = "correct horse battery staple";

  @TempDir Path folder;

  @Test
  void whatEditorsAddMakesNoDifference() throws IOException {
    String clean = holding(PHRASE.getBytes(UTF_8));
    for (String saved : List.of(PHRASE + "\n", PHRASE + "\r\n", "\uFEFF" + PHRASE + " \r\n\r\n")) {
      assertThat(holding(saved.getBytes(UTF_8))).isEqualTo(clean);
    }
    assertThat(holding(("\uFEFF" + PHRASE + "\r\n").getBytes(UTF_16LE))).isEqualTo(clean);
    assertThat(holding((PHRASE + "s").getBytes(UTF_8))).isNotEqualTo(clean);
  }

  @Test
  void namesABadFileButNotItsContents() {
    assertThatThrownBy(() -> holding("hunter2\n".getBytes(UTF_8)))
        .hasMessageEndingWith("is too short: it has 7 bytes, and needs at least 16")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> holding(new byte[4097])).hasMessageEndingWith("more than 4096 bytes");
    assertThatThrownBy(() -> named(folder.resolve("absent")))
        .hasMessageEndingWith("absent: no such file");
    assertThatThrownBy(() -> named(folder)).hasMessageStartingWith("cannot read the secret file");
  }

  @Test
  void ranksOnOneHostMakeOnePrivateFile() throws IOException {
    var secrets =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> atHome(true), task -> Thread.ofPlatform().start(task)))
            .limit(8)
            .toList();
    assertThat(secrets.stream().map(CompletableFuture::join).distinct().toList())
        .containsExactly(atHome(false));
    Path file = folder.resolve(".roundhouse/secret");
    assertThat(file.getParent().toFile().list()).containsExactly("secret");
    assertThat(Files.getPosixFilePermissions(file))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));

    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> atHome(true)).hasMessageContaining("other users have access");
  }

  @Test
  void ranksOnSeveralHostsMakeNone() {
    assertThatThrownBy(() -> atHome(false)).hasMessageContaining("set ROUNDHOUSE_SECRET_FILE");
    assertThat(folder).isEmptyDirectory();
  }

  private String holding(byte[] contents) throws IOException {
    return named(Files.write(folder.resolve("key"), contents));
  }

  private static String named(Path file) {
    Variables env = new Variables(Map.of(Variables.SECRET_FILE, file.toString()));
    return SecretFile.find(env, false).toLine();
  }

  private String atHome(boolean oneHost) {
    return SecretFile.find(new Variables(Map.of("HOME", folder.toString())), oneHost).toLine();
  }
}
