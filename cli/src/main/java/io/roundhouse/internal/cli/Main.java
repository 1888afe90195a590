package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.bench.BenchCommand;
import io.roundhouse.internal.cli.check.CheckCommand;
import io.roundhouse.internal.cli.hosts.HostsException;
import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.PortableLauncher;
import io.roundhouse.internal.cli.tune.TuneCommand;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.TransportException;
import java.util.List;
import java.util.Objects;
import java.util.ResourceBundle;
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
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          ExampleCommand.class,
          BenchCommand.class,
          TuneCommand.class,
          PredictCommand.class,
          TraceCommand.class,
          InfoCommand.class,
          CheckCommand.class,
          ClasspathCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  /** Not from a jar's manifest, which a checkout and the start-up cache lack. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      ResourceBundle build = ResourceBundle.getBundle(Main.class.getPackageName() + ".version");
      return new String[] {"roundhouse " + build.getString("version")};
    }
  }

  public static void main(String[] arguments) {
    // Reading the options of all commands would delay every job.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> arguments.length > 0 && arguments[0].equals(nameOf(type)))
            .toList();
    System.exit((named.isEmpty() ? commandLine() : commandLine(named)).execute(arguments));
  }

  private static String nameOf(Class<?> command) {
    return Objects.requireNonNull(command.getAnnotation(Command.class)).name();
  }

  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> offered) {
    CommandLine root = new CommandLine(new Main());
    offered.forEach(root::addSubcommand);
    var commands = root.getSubcommands();
    for (CommandLine command : commands.values()) {
      switch (command.<Object>getCommand()) {
        case RunCommand _ -> command.setStopAtPositional(true);
        case ExampleCommand _ -> command.getSubcommands().values().forEach(BundledPrograms::adopt);
        case BenchCommand _, TuneCommand _, CheckCommand _ -> BundledPrograms.adopt(command);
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
    if (!PortableLauncher.isLinux()
        && (command.getCommand() instanceof InfoCommand
            || command.getCommand() instanceof CheckCommand)) {
      throw new CommandLine.ExecutionException(
          command,
          "refused",
          PortableLauncher.needsLinux("roundhouse " + command.getCommandName()));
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
