package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.Exec;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.PortableLauncher;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.options.DurationConverter;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts ranks. */
final class JobOptions {
  private static final String ALL = "all";

  @Mixin PlacementOptions placement = new PlacementOptions();

  @Mixin SettingsOptions settings = new SettingsOptions();
  @Mixin RankOptions ranks = new RankOptions();

  @Option(
      names = "--ranks-per-jvm",
      paramLabel = "N|all",
      description = "Run so many ranks of a host as threads of one JVM (default: 1).")
  Optional<String> ranksPerJvm = Optional.empty();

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
   * this process turns into one of its tasks instead.
   *
   * @param finder makes the program, and compiles it into the given place if need be
   */
  int launch(
      Function<ScratchFolder.Place, Program> finder, List<String> arguments, OutputStyle style)
      throws InterruptedException {
    if (!standalone && Bootstraps.isUnderLauncher(System.getenv())) {
      if (!PortableLauncher.isLinux()) {
        throw PortableLauncher.needsLinux("a rank of another launcher's");
      }
      throw Exec.become(ForeignTask.command(this, finder, arguments, style));
    }
    return new OwnJob(this, arguments, style).run(finder);
  }

  boolean sharesOneJvmPerHost() {
    return ranksPerJvm.equals(Optional.of(ALL));
  }

  int ranksPerJvm() {
    String given = ranksPerJvm.orElse(PortableLauncher.isLinux() ? "1" : ALL);
    int count =
        given.equals(ALL)
            ? PlacementOptions.MAX_RANKS
            : given.matches("\\d{1,9}") ? Integer.parseInt(given) : 0;
    if (count < 1 || count > PlacementOptions.MAX_RANKS) {
      throw new LaunchException(
          "--ranks-per-jvm takes all, or a number from 1 to %d, not '%s'"
              .formatted(PlacementOptions.MAX_RANKS, given));
    }
    return count;
  }

  int unprefixed(OutputStyle style) {
    return noPrefix ? Integer.MAX_VALUE : style.unprefixed();
  }

  List<String> checkedJvmOptions(Program program) {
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
