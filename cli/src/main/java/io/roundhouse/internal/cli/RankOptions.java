package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.LaunchException;
import io.roundhouse.internal.cli.launch.RankPlacement;
import io.roundhouse.internal.cli.rank.RankMain;
import java.io.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The job options that give ranks' JVMs different options. */
final class RankOptions {
  private static final String DEBUG_AGENT =
      "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";

  /** A rank that stands at a breakpoint answers nobody. */
  private static final List<String> PATIENCE =
      List.of("-Droundhouse.timeouts.start=1d", "-Droundhouse.timeouts.unreachable=1d");

  @Option(
      names = "--rank-option",
      paramLabel = "RANK=OPTION",
      description = "An option for one rank's JVM, such as 0=-Xmx8g.")
  List<String> rankOptions = new ArrayList<>();

  @Option(
      names = "--debug",
      paramLabel = "RANK",
      description = "Have this rank wait for a debugger, on its host's loopback.")
  Optional<Integer> debug = Optional.empty();

  @Option(
      names = "--bind",
      paramLabel = "cores",
      description = "Give each rank of a host its own share of the cores.")
  Optional<String> bind = Optional.empty();

  Stream<String> given() {
    return Stream.of(
            rankOptions.stream().findAny().map(_ -> "--rank-option"),
            debug.map(_ -> "--debug"),
            bind.map(_ -> "--bind"))
        .flatMap(Optional::stream);
  }

  void check(int ranks) {
    if (bind.filter(unit -> !unit.equals("cores")).isPresent()) {
      throw new LaunchException("--bind takes cores, not '" + bind.get() + "'");
    }
    debug.ifPresent(rank -> requireRank("--debug", rank, ranks));
    for (String option : rankOptions) {
      if (!option.matches("(?s)\\d{1,9}=-.+")) {
        throw new LaunchException(
            "--rank-option takes a rank and a JVM option, such as 0=-Xmx8g, not '" + option + "'");
      }
      requireRank("--rank-option", rankOf(option), ranks);
    }
  }

  /**
   * The options that all JVMs have come after the defaults, and those of this one's ranks come
   * last.
   */
  List<String> of(List<Integer> ranks, List<String> common, RankPlacement placement) {
    List<String> options = new ArrayList<>(debug.isPresent() ? PATIENCE : List.of());
    // A task pool shows its progress in place then, but its rank sees only a pipe.
    if (ranks.contains(0)
        && Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) {
      options.add("-Dio.roundhouse.terminal=true");
    }
    options.addAll(common);
    if (bind.isPresent()) {
      List<Integer> sharing = placement.beside(ranks.getFirst());
      options.addAll(
          RankMain.binding(sharing.indexOf(ranks.getFirst()), ranks.size(), sharing.size()));
    }
    if (debug.filter(ranks::contains).isPresent()) {
      options.add(DEBUG_AGENT);
    }
    rankOptions.stream()
        .filter(option -> ranks.contains(rankOf(option)))
        .forEach(option -> options.add(option.substring(option.indexOf('=') + 1)));
    return options;
  }

  private static int rankOf(String option) {
    return Integer.parseInt(option.substring(0, option.indexOf('=')));
  }

  private static void requireRank(String option, int rank, int ranks) {
    if (rank < 0 || rank >= ranks) {
      throw new LaunchException(
          "%s names rank %d, but the job has the ranks 0 to %d".formatted(option, rank, ranks - 1));
    }
  }
}
