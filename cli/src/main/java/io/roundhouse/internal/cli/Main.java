package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.bench.BenchCommand;
import io.roundhouse.internal.cli.hosts.HostsException;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.tune.TuneCommand;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.TransportException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code roundhouse} command. */
@Command(
    name = "roundhouse",
    description = "Runs and measures Roundhouse jobs.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      RunCommand.class,
      ExampleCommand.class,
      BenchCommand.class,
      TuneCommand.class,
      PredictCommand.class,
      TraceCommand.class,
      InfoCommand.class,
      ClasspathCommand.class
    })
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    CommandLine root = new CommandLine(new Main());
    var commands = root.getSubcommands();
    for (CommandLine command : commands.values()) {
      switch (command.<Object>getCommand()) {
        case RunCommand _ -> command.setStopAtPositional(true);
        case ExampleCommand _ -> command.getSubcommands().values().forEach(BundledPrograms::adopt);
        case BenchCommand _ -> BundledPrograms.adopt(command);
        case TuneCommand _ -> BundledPrograms.adopt(command);
        default -> {}
      }
    }
    return withSyntax(root)
        .setExecutionStrategy(Main::execute)
        .setParameterExceptionHandler((failure, _) -> refuse(failure))
        .setExecutionExceptionHandler((failure, command, _) -> explain(failure, command));
  }

  /** The launcher and the ranks read arguments alike: {@code @x} is text, {@code -J-Dx} is -J. */
  static CommandLine withSyntax(CommandLine command) {
    return command.setExpandAtFiles(false).setAllowOptionsAsOptionParameters(true);
  }

  private static int execute(ParseResult parsed) {
    CommandLine command = parsed.asCommandLineList().getLast();
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.OK;
    }
    if (!command.getSubcommands().isEmpty()) {
      command.usage(command.getErr());
      return ExitCode.USAGE;
    }
    return BundledPrograms.isAdopted(command)
        ? BundledPrograms.launch(parsed)
        : new CommandLine.RunLast().execute(parsed);
  }

  private static int refuse(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    String advice =
        command.getSubcommands().isEmpty()
            ? "see " + name + " --help"
            : name + " takes one of " + command.getSubcommands().keySet() + " first";
    command.getErr().println("roundhouse: " + failure.getMessage() + " (" + advice + ")");
    return ExitCode.USAGE;
  }

  private static int explain(Exception failure, CommandLine command) throws Exception {
    int exitCode =
        switch (failure) {
          case LaunchException _, HostsException _, SettingsException _ -> ExitCode.USAGE;
          case TransportException _ -> ExitCode.SOFTWARE;
          default -> throw failure;
        };
    command.getErr().println("roundhouse: " + failure.getMessage());
    return exitCode;
  }
}
