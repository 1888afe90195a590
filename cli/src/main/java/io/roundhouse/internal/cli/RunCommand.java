package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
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
    return job.launch(
        place -> Program.find(target, classPath, place), arguments, OutputStyle.PREFIXED);
  }
}
