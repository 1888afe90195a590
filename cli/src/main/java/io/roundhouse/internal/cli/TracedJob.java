package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.options.OutputFiles;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.trace.RecordedRank;
import io.roundhouse.internal.cli.trace.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code --trace}: the ranks record into a scratch folder, which the launcher merges. */
final class TracedJob {
  private TracedJob() {}

  /** The merge runs as the launcher exits, whatever has ended the job. */
  static ScratchFolder folderFor(Path file, ScratchFolder.Place place) {
    requireWritable(file);
    try {
      return ScratchFolder.create(place, folder -> merge(folder, file));
    } catch (IOException e) {
      throw new LaunchException("cannot make a folder for the ranks' recordings: " + e);
    }
  }

  static void requireWritable(Path file) {
    if (!OutputFiles.canWrite(file)) {
      throw new LaunchException("--trace cannot write the file " + file);
    }
  }

  /** The recorder's working files go there too, as a killed rank leaves them behind. */
  static List<String> jvmOptions(Path folder) {
    return List.of(
        Recorder.jvmOption(folder.resolve("rank")),
        "-XX:FlightRecorderOptions:repository=\"" + folder + "\"");
  }

  private static void merge(Path folder, Path file) {
    try (Stream<Path> files = Files.list(folder)) {
      List<RecordedRank> whole =
          files.flatMap(TracedJob::ifWhole).filter(it -> it.slices() > 0).toList();
      if (whole.isEmpty()) {
        System.err.println("roundhouse: no rank has left a recording, so there is no timeline");
      } else {
        TraceCommand.write(whole, file);
      }
    } catch (IOException e) {
      System.err.println("roundhouse: cannot make the timeline: " + e);
    }
  }

  /** A rank that was killed has left its file empty, or half written. */
  private static Stream<RecordedRank> ifWhole(Path recording) {
    try {
      return Stream.of(RecordedRank.scan(recording));
    } catch (IOException broken) {
      return Stream.empty();
    }
  }
}
