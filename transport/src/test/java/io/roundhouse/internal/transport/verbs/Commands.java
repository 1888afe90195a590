package io.roundhouse.internal.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;

/** Runs the programs that lab tests need. */
final class Commands {
  private Commands() {}

  /** Returns the output of a command that must succeed. */
  static String run(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s:%n%s", String.join(" ", command), output).isZero();
    return output;
  }
}
