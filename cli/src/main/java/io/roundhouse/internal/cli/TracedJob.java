package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.trace.Recorder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code --trace}: the ranks record into a scratch folder, which the launcher merges. */
record TracedJob(Path file, Path folder) {
  static TracedJob prepare(Path file, ScratchFolder.Place place) {
    requireWritable(file);
    try {
      return new TracedJob(file, ScratchFolder.create(place).path());
    } catch (IOException e) {
      throw new LaunchException("cannot make a folder for the ranks' recordings: " + e);
    }
  }

  /** So that a long job does not find out at its end. */
  static void requireWritable(Path file) {
    Path parent = file.toAbsolutePath().getParent();
    if (parent == null
        || Files.isDirectory(file)
        || !Files.isDirectory(parent)
        || !Files.isWritable(Files.exists(file) ? file : parent)) {
      throw new LaunchException("--trace cannot write the file " + file);
    }
  }

  /** The recorder's working files go there too, as a killed rank leaves them behind. */
  List<String> jvmOptions() {
    return List.of(
        Recorder.jvmOption(folder.resolve("rank")),
        "-XX:FlightRecorderOptions:repository=\"" + folder + "\"");
  }

  /** A rank that was killed has left its file empty. */
  void merge() {
    TraceCommand merging = new TraceCommand();
    merging.out = file;
    merging.recordings =
        Stream.of(folder.toFile().listFiles())
            .filter(each -> each.isFile() && each.length() > 0)
            .map(File::toPath)
            .toList();
    merging.run();
  }
}
