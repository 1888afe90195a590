package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roundhouse run}. */
@Command(name = "run", description = "Run a program as a job of several ranks.")
final class RunCommand implements Callable<Integer> {
  @Mixin JobOptions job = new JobOptions();

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description = "The program's class path, without Roundhouse itself.")
  String classPath = "";

  @Parameters(
      index = "0",
      paramLabel = "PROGRAM",
      description = "App.java, app.jar, or a main class on the class path.")
  String target = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "Passed to every rank unchanged.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    warnOfLateOptions();
    return job.launch(
        place -> Program.find(target, classPath, place), arguments, OutputStyle.PREFIXED);
  }

  /** Only a warning, since the program may have such an option itself. */
  private void warnOfLateOptions() {
    boolean isPlaced =
        job.placement.given().findAny().isPresent() || Bootstraps.isUnderLauncher(System.getenv());
    arguments.stream()
        .filter(
            argument ->
                (!isPlaced && argument.matches("-np?\\d*|--host(s|file)(=.*)?"))
                    || (!job.keepGoing && argument.equals("--keep-going")))
        .findFirst()
        .ifPresent(
            option ->
                System.err.printf(
                    "roundhouse: %s comes after %s, so it goes to the program and does not change the job. Job options come first.%n",
                    option, target));
  }
}
