package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.Exec;
import io.roundhouse.internal.cli.launch.HostShare;
import io.roundhouse.internal.cli.launch.JobPlan;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.Launcher;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.launch.RankCommand;
import io.roundhouse.internal.cli.launch.RankPlacement;
import io.roundhouse.internal.cli.options.DurationConverter;
import io.roundhouse.internal.cli.rank.ExternalRankMain;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.trace.Recorder;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.os.Affinity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts ranks. */
final class JobOptions {
  private static final Duration USUAL_GRACE = Duration.ofSeconds(3);

  @Mixin PlacementOptions placement = new PlacementOptions();

  @Mixin SettingsOptions settings = new SettingsOptions();
  @Mixin RankOptions ranks = new RankOptions();

  @Option(
      names = "-J",
      paramLabel = "OPTION",
      description = "An option for each rank's JVM, such as -J-Xmx4g.")
  List<String> jvmOptions = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "Stop the job after this long, such as 60s, and exit with 124.")
  Optional<Duration> timeout = Optional.empty();

  @Option(names = "--keep-going", description = "Let the other ranks run on when one fails.")
  boolean keepGoing;

  @Option(
      names = "--grace",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "How long ranks have between SIGTERM and SIGKILL (default: 3s).")
  Optional<Duration> grace = Optional.empty();

  @Option(names = "--no-prefix", description = "Do not start lines of output with their rank.")
  boolean noPrefix;

  @Option(names = "--list-ranks", description = "Say each rank's host and process id as it starts.")
  boolean listRanks;

  @Option(
      names = "--standalone",
      description =
          "Start a job of its own, even if a launcher's variables say that this process is a rank.")
  boolean standalone;

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write a timeline of all ranks' operations, for Perfetto.")
  Optional<Path> trace = Optional.empty();

  /**
   * Checks the options, runs the job to its end, and returns its exit code. Under another launcher
   * this process turns into one rank instead.
   *
   * @param finder makes the program, and compiles it into the given place if need be
   */
  int launch(
      Function<ScratchFolder.Place, Program> finder, List<String> arguments, OutputStyle style)
      throws InterruptedException {
    if (!standalone && Bootstraps.isUnderLauncher(System.getenv())) {
      throw Exec.become(commandOfThisRank(finder, arguments));
    }
    RankPlacement places = placement.read();
    ranks.check(places.ranks());
    boolean oneHost = places.isAllOnThisHost();
    ScratchFolder.Place place =
        oneHost ? ScratchFolder.Place.THIS_HOST : ScratchFolder.Place.ALL_HOSTS;
    Program program = finder.apply(place);
    List<String> options = checkedJvmOptions(program);
    List<ScratchFolder> folders = new ArrayList<>(program.scratch().stream().toList());
    if (trace.isPresent()) {
      ScratchFolder recordings = TracedJob.folderFor(trace.get(), place);
      options.addAll(TracedJob.jvmOptions(recordings.path()));
      folders.add(recordings);
    }
    // A rank that loses its connection must not delete the files of those that keep going.
    if (oneHost || !keepGoing) {
      folders.forEach(folder -> options.add(folder.asJvmOption()));
    }
    // Most ranks have the same options, and making a command looks at the start-up cache.
    record Kind(List<String> options, int ranksOnHost) {}
    Map<Kind, List<String>> byKind = new HashMap<>();
    List<List<String>> commands = new ArrayList<>();
    for (int rank = 0; rank < places.ranks(); rank++) {
      Kind kind = new Kind(ranks.of(rank, options, places), places.beside(rank).size());
      if (!byKind.containsKey(kind)) {
        byKind.put(
            kind,
            RankCommand.of(RankMain.class, kind.ranksOnHost, kind.options, program, arguments));
      }
      commands.add(byKind.get(kind));
    }
    return Launcher.run(
        new JobPlan(
            places,
            commands,
            style,
            !noPrefix,
            timeout,
            grace.orElse(USUAL_GRACE),
            keepGoing,
            listRanks,
            ranks.debug));
  }

  private List<String> commandOfThisRank(
      Function<ScratchFolder.Place, Program> finder, List<String> arguments)
      throws InterruptedException {
    List<String> misplaced =
        Stream.of(
                placement.given(),
                ranks.given(),
                grace.stream().map(_ -> "--grace"),
                Stream.of("--keep-going").filter(_ -> keepGoing),
                Stream.of("--list-ranks").filter(_ -> listRanks))
            .flatMap(given -> given)
            .toList();
    if (!misplaced.isEmpty()) {
      throw new LaunchException(
          "leave out %s: a launcher such as srun or mpiexec started this process as one rank, so it decides that (if this is a shell or a tool, and no rank, add --standalone)"
              .formatted(String.join(" and ", misplaced)));
    }
    Program program = finder.apply(ScratchFolder.Place.THIS_HOST);
    List<String> options = checkedJvmOptions(program);
    program.scratch().map(ScratchFolder::asJvmOption).ifPresent(options::add);
    timeout.ifPresent(limit -> options.add("-D" + ExternalRankMain.TIMEOUT_PROPERTY + "=" + limit));
    trace.ifPresent(TracedJob::requireWritable);
    trace.map(Recorder::jvmOption).ifPresent(options::add);
    OptionalInt onHost = Bootstraps.ranksOnHost(System.getenv());
    // Ranks that are bound may still share their processors, as those of one socket do.
    int open = Runtime.getRuntime().availableProcessors();
    int cores =
        onHost.isPresent()
            ? Math.min(open, Affinity.ofMachine() / onHost.getAsInt())
            : open < Affinity.ofMachine() ? open : 1;
    return HostShare.fillIn(
        RankCommand.of(ExternalRankMain.class, onHost.orElse(1), options, program, arguments),
        cores);
  }

  private List<String> checkedJvmOptions(Program program) {
    settings.read(program.classPath());
    List<String> options = new ArrayList<>(settings.asJvmOptions());
    for (String option : jvmOptions) {
      if (!option.startsWith("-")) {
        throw new LaunchException("-J takes a JVM option, such as -J-Xmx4g, not '" + option + "'");
      }
      options.add(option);
    }
    return options;
  }
}
