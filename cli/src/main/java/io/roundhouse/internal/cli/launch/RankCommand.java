package io.roundhouse.internal.cli.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command line of a rank's JVM. */
public final class RankCommand {
  private static final List<String> DEFAULTS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          // A killed JVM would leave its counters' file in /tmp.
          "-XX:-UsePerfData",
          // Standard output is the program's alone.
          "-XX:+DisplayVMOutputToStderr",
          "-Xlog:disable",
          "-Xlog:all=warning:stderr");

  /** Where ranks share cores, optimising lukewarm methods costs more than it saves. */
  private static final List<String> SPARING_COMPILER =
      List.of(
          "-XX:Tier4InvocationThreshold=200000",
          "-XX:Tier4MinInvocationThreshold=100000",
          "-XX:Tier4CompileThreshold=200000");

  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

  private RankCommand() {}

  /** The user's {@code jvmOptions} come after the defaults, so they win. */
  public static List<String> of(
      Class<?> rankMain,
      int ranksOnHost,
      List<String> jvmOptions,
      Program program,
      List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(DEFAULTS);
    if (!choosesCollector(jvmOptions)) {
      // It has no threads of its own to take cores from the other ranks.
      command.add("-XX:+UseSerialGC");
    }
    if (ranksOnHost > Runtime.getRuntime().availableProcessors()) {
      command.addAll(SPARING_COMPILER);
    }
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", program.classPath().toString()));
    command.addAll(List.of(rankMain.getName(), program.mainClass()));
    command.addAll(arguments);
    return List.copyOf(command);
  }

  /** A JVM that is given two collectors refuses to start. */
  private static boolean choosesCollector(List<String> jvmOptions) {
    Stream<String> inherited =
        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
            .map(name -> Objects.requireNonNullElse(System.getenv(name), ""));
    return Stream.concat(jvmOptions.stream(), inherited).anyMatch(COLLECTOR.asPredicate());
  }
}
