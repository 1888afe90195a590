package io.roundhouse.internal.cli;

import io.roundhouse.RoundhouseException;
import io.roundhouse.internal.cli.bench.BenchCommand;
import io.roundhouse.internal.cli.check.CheckCommand;
import io.roundhouse.internal.cli.launch.OutputStyle;
import io.roundhouse.internal.cli.launch.Program;
import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.cli.tune.TuneCommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * The examples and benchmarks: picocli {@link Callable}s that run on every rank. The launcher
 * parses their arguments first, so a bad one is refused before any rank starts. Each rank then
 * parses the same arguments.
 */
final class BundledPrograms {
  private static final String JOB = "adopted";

  private BundledPrograms() {}

  /** Adds the job options to a program's own. */
  static CommandLine adopt(CommandLine program) {
    return program.addMixin(JOB, new JobOptions());
  }

  static boolean isAdopted(CommandLine command) {
    return command.getMixins().containsKey(JOB);
  }

  /** Starts a job of the program that the command line names, and returns its exit code. */
  static int launch(ParseResult parsed) {
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine program = path.getLast();
    List<String> typed = parsed.originalArgs();
    List<String> arguments = new ArrayList<>();
    arguments.add(program.getCommand().getClass().getName());
    arguments.addAll(typed.subList(path.size() - 1, typed.size()));
    JobOptions job = (JobOptions) Objects.requireNonNull(program.getMixins().get(JOB));
    if (program.getCommand() instanceof BenchCommand bench) {
      bench.check();
    }
    if (program.getCommand() instanceof TuneCommand) {
      // The settings may name the very profile that is yet to be written.
      job.settings.properties.put("roundhouse.profile", "none");
      // Each of its many jobs would announce itself between the lines of progress.
      job.settings.properties.putIfAbsent(
          "org.slf4j.simpleLogger.log.io.roundhouse.Roundhouse", "warn");
    }
    if (program.getCommand() instanceof CheckCommand) {
      // Its report says what the jobs would warn of.
      job.settings.properties.putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "error");
    }
    try {
      return job.launch(
          _ -> Program.bundled(BundledPrograms.class), arguments, OutputStyle.RANK_ZERO_SPEAKS);
    } catch (InterruptedException | RuntimeException e) {
      throw new ExecutionException(program, e.toString(), e);
    }
  }

  /** One rank of a bundled program. The arguments are its class's name, then its own. */
  static void main(String[] arguments) throws Exception {
    CommandLine program = adopt(new CommandLine(RankMain.load(arguments[0])));
    try {
      Main.withSyntax(program).parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length));
      RankMain.exit(program.<Callable<Integer>>getCommand().call());
    } catch (ParameterException e) {
      fail(String.valueOf(e.getMessage()), ExitCode.USAGE);
    } catch (RoundhouseException | ExecutionException | IOException e) {
      RankMain.yieldToCulprit(e);
      fail(String.valueOf(e.getMessage()), ExitCode.SOFTWARE);
    } catch (OutOfMemoryError e) {
      fail(
          "out of memory: choose a smaller size, or raise the heap with -J-Xmx", ExitCode.SOFTWARE);
    }
  }

  private static void fail(String reason, int exitCode) {
    RankMain.fail(exitCode, reason.replace('\n', ' '));
  }
}
