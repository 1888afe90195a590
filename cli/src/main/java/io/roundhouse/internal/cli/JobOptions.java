package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.JobPlan;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.Launcher;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.launch.RankCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts ranks. */
final class JobOptions {
  private static final int MAX_RANKS = 1024;

  @Option(
      names = "-n",
      paramLabel = "RANKS",
      description = "How many ranks to start (default: ${DEFAULT-VALUE}).")
  int ranks = 2;

  @Mixin SettingsOptions settings = new SettingsOptions();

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

  /** Checks the options, runs the job to its end, and returns its exit code. */
  int launch(Program program, List<String> arguments, OutputStyle style)
      throws InterruptedException {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new LaunchException("-n must be from 1 to " + MAX_RANKS + ", not " + ranks);
    }
    settings.read(program.classPath());
    List<String> options = new ArrayList<>(settings.asJvmOptions());
    for (String option : jvmOptions) {
      if (!option.startsWith("-")) {
        throw new LaunchException("-J takes a JVM option, such as -J-Xmx4g, not '" + option + "'");
      }
      options.add(option);
    }
    List<String> command = RankCommand.of(ranks, options, program, arguments);
    return Launcher.run(new JobPlan(ranks, command, style, timeout, keepGoing));
  }
}
