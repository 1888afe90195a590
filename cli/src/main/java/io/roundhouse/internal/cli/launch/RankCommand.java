package io.roundhouse.internal.cli.launch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command line of a rank's JVM. */
public final class RankCommand {
  private static final List<String> DEFAULTS =
      List.of(
          // A killed JVM would leave its counters' file in /tmp.
          "-XX:-UsePerfData",
          // Standard output is the program's alone.
          "-XX:+DisplayVMOutputToStderr",
          "-Xlog:disable",
          // A JVM does without a start-up cache or huge pages that it cannot have.
          "-Xlog:all=warning,cds*=off,aot*=off,pagesize=off:stderr",
          "-XX:+UseCompactObjectHeaders");

  private static final List<String> ON_LINUX =
      List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseTransparentHugePages");

  private static final Pattern HEAP_SHARE = Pattern.compile("-XX:MaxRAMPercentage=");
  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

  /** Options that load or share classes in their own way, or name a file that may hold such. */
  private static final Pattern RULES_OUT_CACHE =
      Pattern.compile(
          "-Xshare|-XX:[+-]?(AOT|\\w*Shared|ArchiveClasses|DumpLoadedClassList|Flags|VMOptionsFile)"
              + "|-javaagent|-agent(lib|path)|-Djava\\.system\\.class\\.loader|(^|\\s)@");

  /** The class behind the option that silences warnings about Unsafe. */
  private static final String UNSAFE_OPTION_CLASS = "sun/misc/Unsafe$MemoryAccessOption.class";

  private RankCommand() {}

  static List<String> java() {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    // The option is to go in a later JDK, which would then refuse to start.
    Stream<String> unsafe =
        Stream.of("--sun-misc-unsafe-memory-access=allow")
            .filter(_ -> ClassLoader.getSystemResource(UNSAFE_OPTION_CLASS) != null);
    return Stream.of(
            Stream.of(java.toString()),
            unsafe,
            DEFAULTS.stream(),
            ON_LINUX.stream().filter(_ -> PortableLauncher.isLinux()))
        .flatMap(part -> part)
        .toList();
  }

  /**
   * The user's {@code jvmOptions} come after the defaults, so they win. See {@link
   * HostShare#fillIn}.
   */
  public static List<String> of(
      Class<?> rankMain,
      HostShare share,
      List<String> jvmOptions,
      Program program,
      List<String> arguments)
      throws InterruptedException {
    List<String> command = new ArrayList<>(java());
    if (!mentions(jvmOptions, HEAP_SHARE)) {
      command.add(share.heapOption());
    }
    if (!mentions(jvmOptions, COLLECTOR)) {
      // Given two collectors, a JVM won't start.
      command.add(HostShare.PLACEHOLDER);
    }

    ClassPath classPath = program.classPath();
    Optional<StartupCache.Archive> archive = archiveFor(classPath, jvmOptions);
    if (archive.isPresent()) {
      command.add("-XX:SharedArchiveFile=" + archive.get().data());
      classPath = ClassPath.of(archive.get().jar()).then(classPath);
    }
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", classPath.toString()));
    command.addAll(List.of(rankMain.getName(), program.mainClass()));
    command.addAll(arguments);
    return List.copyOf(command);
  }

  private static Optional<StartupCache.Archive> archiveFor(
      ClassPath classPath, List<String> jvmOptions) throws InterruptedException {
    if (mentions(jvmOptions, RULES_OUT_CACHE)) {
      return Optional.empty();
    }
    ClassPath programsOwn = classPath.without(ClassPath.ofLauncher().entries());
    return StartupCache.obtain()
        .map(StartupCache::forRanks)
        .filter(archive -> ClassJar.agreesWith(archive.jar(), programsOwn));
  }

  private static boolean mentions(List<String> jvmOptions, Pattern option) {
    Stream<String> inherited =
        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
            .map(name -> Objects.requireNonNullElse(System.getenv(name), ""));
    return Stream.concat(jvmOptions.stream(), inherited).anyMatch(option.asPredicate());
  }
}
