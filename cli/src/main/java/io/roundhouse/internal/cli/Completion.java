package io.roundhouse.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the bash completion script for the build. picocli's own tool would miss job options. */
final class Completion {
  private Completion() {}

  static void main(String[] arguments) throws IOException {
    Files.writeString(Path.of(arguments[0]), AutoComplete.bash("roundhouse", Main.commandLine()));
  }
}
