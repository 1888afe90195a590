package io.roundhouse.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceCommandTest {
  @TempDir Path folder;

  @Test
  void theTimelineDoesNotReplaceARecording() throws IOException {
    Path file = record();
    byte[] before = Files.readAllBytes(file);

    assertThat(refusal(file, file)).contains("would overwrite the recording");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aFalseRecordingAndAnUnwritableFileAreNamed() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.jfr"), "This is plain text.");

    assertThat(refusal(notes, folder.resolve("trace.json")))
        .contains("notes.jfr is not a flight recording")
        .doesNotContain("Exception");
    assertThat(refusal(notes, notes.resolve("trace.json"))).contains("--out cannot write");
  }

  @Test
  void aRecordingThatIsCutShortOrHasAHoleIsNamed() throws IOException {
    byte[] whole = Files.readAllBytes(record());
    byte[] holed = whole.clone();
    Arrays.fill(holed, whole.length / 2, whole.length / 2 + 4096, (byte) 0);

    for (byte[] damaged : List.of(Arrays.copyOf(whole, whole.length / 2), holed)) {
      Path file = Files.write(folder.resolve("damaged.jfr"), damaged);
      assertThat(refusal(file, folder.resolve("trace.json")))
          .contains("damaged.jfr is not a flight recording, or is damaged");
    }
  }

  private Path record() throws IOException {
    Path file = folder.resolve("rank.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      recording.dump(file);
    }
    return file;
  }

  private static String refusal(Path recording, Path out) {
    StringWriter err = new StringWriter();
    int exitCode =
        Main.commandLine()
            .setErr(new PrintWriter(err))
            .execute("trace", recording.toString(), "--out", out.toString());
    assertThat(exitCode).isEqualTo(2);
    return err.toString();
  }
}
