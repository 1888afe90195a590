package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.options.OutputFiles;
import io.roundhouse.internal.cli.trace.RecordedRank;
import io.roundhouse.internal.cli.trace.Timeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roundhouse trace}. */
@Command(name = "trace", description = "Merge ranks' flight recordings into a timeline.")
final class TraceCommand implements Runnable {
  @Parameters(paramLabel = "RECORDING", arity = "1..*", description = "A .jfr file.")
  List<Path> recordings = new ArrayList<>();

  @Option(names = "--out", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}.")
  Path out = Path.of("trace.json");

  @Override
  public void run() {
    if (!OutputFiles.canWrite(out)) {
      throw new LaunchException("--out cannot write the file " + out);
    }
    try {
      List<RecordedRank> scanned = new ArrayList<>();
      for (Path recording : recordings) {
        scanned.add(RecordedRank.scan(recording));
        if (Files.exists(out) && Files.isSameFile(out, recording)) {
          throw new LaunchException("--out would overwrite the recording " + recording);
        }
      }
      List<Path> empty =
          scanned.stream().filter(it -> it.slices() == 0).map(RecordedRank::file).toList();
      if (!empty.isEmpty()) {
        String complaint =
            "there are no Roundhouse events in "
                + empty
                + ": record with --trace, or enable io.roundhouse.Operation";
        if (empty.size() == scanned.size()) {
          throw new LaunchException(complaint);
        }
        System.err.println("roundhouse: " + complaint);
      }
      write(scanned, out);
    } catch (IOException e) {
      throw new LaunchException("cannot make the timeline: " + e.getMessage(), e);
    }
  }

  static void write(List<RecordedRank> recordings, Path out) throws IOException {
    int ranks = Timeline.write(recordings, out);
    System.err.println("roundhouse: wrote the timeline of " + ranks + " rank(s) to " + out);
  }
}
