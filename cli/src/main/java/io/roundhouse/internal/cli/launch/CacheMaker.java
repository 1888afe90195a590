package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.roundhouse.internal.cli.launch.StartupCache.Archive;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import io.roundhouse.internal.cli.rank.Training;
import java.io.Console;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a {@link StartupCache} from the classes that a training job loads, and prunes old ones. */
final class CacheMaker {

  /** By name, since the commands depend on this package. */
  private static final String LAUNCHER_MAIN = "io.roundhouse.internal.cli.Main";

  /** Less than ranks wait for each other by default, since one may be making a cache. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final Duration LOCK_POLL = Duration.ofMillis(100);
  private static final Duration RETRY_AFTER = Duration.ofHours(1);
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);
  private static final Pattern CACHE_NAME = Pattern.compile("jvm\\.\\d+-\\d+");
  private static final List<String> CHECKSUM_COMMAND =
      List.of("cksum", "launcher.jar", "launcher.jsa", "rank.jar", "rank.jsa");

  private final StartupCache cache;
  private final Path folder;
  private final Path checksums;
  private final Path work;
  private final Path log;
  private final Instant deadline = Instant.now().plus(PATIENCE);

  CacheMaker(StartupCache cache) {
    this.cache = cache;
    folder = cache.folder();
    checksums = folder.resolve("checksums");
    // The children of a launcher that was killed may still write to its own.
    work = folder.resolve("work-" + ProcessHandle.current().pid());
    log = folder.resolve("log");
  }

  /** Returns whether the cache is intact afterwards. */
  boolean makeUnlessIntact() throws IOException, InterruptedException {
    Path parent = Files.createDirectories(folder.resolveSibling(""));
    try (FileChannel lock = FileChannel.open(parent.resolve("lock"), CREATE, WRITE)) {
      while (lock.tryLock() == null) {
        if (Instant.now().isAfter(deadline)) {
          return false;
        }
        Thread.sleep(LOCK_POLL);
      }
      if (Files.exists(checksums)
          && Files.readString(checksums, ISO_8859_1).equals(currentChecksums())) {
        return true;
      }
      Path failure = folder.resolve("failure");
      if (isNewerThan(RETRY_AFTER, failure.toFile())) {
        return false;
      }
      prune(parent);
      Files.createDirectories(work);
      try {
        make();
        return true;
      } catch (IOException e) {
        Files.writeString(failure, e + "\n");
        return false;
      } finally {
        ScratchFolder.deleteTree(work);
      }
    }
  }

  /** Deletes the owner's caches, this one too, and any that nobody uses. */
  private void prune(Path parent) {
    String owner = folder.getFileName().toString().replaceFirst("\\d+$", "");
    for (File other : Objects.requireNonNullElse(parent.toFile().listFiles(), new File[0])) {
      if (CACHE_NAME.matcher(other.getName()).matches()
          && (other.getName().startsWith(owner) || !isNewerThan(KEPT_UNUSED, other))) {
        ScratchFolder.deleteTree(other.toPath());
      }
    }
  }

  private static boolean isNewerThan(Duration age, File file) {
    return file.lastModified() > Instant.now().minus(age).toEpochMilli();
  }

  /** Every file appears whole, and none counts until the checksums do. */
  private void make() throws IOException, InterruptedException {
    if (Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent()) {
      System.err.println("roundhouse: making the start-up cache");
    }
    train();
    Path rankList;
    try (Stream<Path> files = Files.list(work)) {
      rankList =
          files
              .filter(file -> file.getFileName().toString().startsWith("rank-"))
              .min(Path::compareTo)
              .orElseThrow(() -> new IOException("the ranks listed no classes"));
    }
    dump(cache.forRanks(), rankList);
    dump(cache.forLauncher(), work.resolve("launcher.classes"));
    Files.move(
        Files.writeString(work.resolve("checksums"), currentChecksums()), checksums, ATOMIC_MOVE);
  }

  /** The program is a source file, so that the launcher loads the compiler. */
  private void train() throws IOException, InterruptedException {
    String source =
        "void main() { %s.run(); IO.println(\"trained \" + List.of(1)); }"
            .formatted(Training.class.getName());
    Files.writeString(work.resolve("Train.java"), source);
    String classPath = ClassPath.ofLauncher().toString();
    runJava(
        "-XX:DumpLoadedClassList=launcher.classes",
        "-cp",
        classPath,
        LAUNCHER_MAIN,
        "run",
        "-J-XX:DumpLoadedClassList=rank-%p.classes",
        "-J-XX:TieredStopAtLevel=1",
        "-Droundhouse.transports=shm,tcp",
        "-cp",
        classPath,
        "Train.java");
  }

  private void dump(Archive archive, Path classList) throws IOException, InterruptedException {
    Path draft = work.resolve("draft");
    ClassJar.write(classList, ClassPath.ofLauncher(), draft);
    Files.move(draft, archive.jar(), ATOMIC_MOVE);
    runJava(
        "-Xshare:dump",
        "-XX:+AOTClassLinking",
        "-XX:SharedClassListFile=" + classList.getFileName(),
        "-XX:SharedArchiveFile=" + draft.getFileName(),
        "-cp",
        archive.jar().toString());
    Files.move(draft, archive.data(), ATOMIC_MOVE);
  }

  private void runJava(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(RankCommand.java());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // Neither the user's JVM options nor another launcher's rank belong in the training job.
    builder.environment().keySet().retainAll(List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE"));
    Process process = builder.start();
    try {
      if (!process.waitFor(Duration.between(Instant.now(), deadline)) || process.exitValue() != 0) {
        throw new IOException("this failed or took too long: " + String.join(" ", command));
      }
    } finally {
      process.destroy();
    }
  }

  /** As the script computes them. */
  private String currentChecksums() throws IOException {
    Process cksum =
        new ProcessBuilder(CHECKSUM_COMMAND)
            .directory(folder.toFile())
            .redirectError(Redirect.DISCARD)
            .start();
    try (var output = cksum.inputReader()) {
      return output.readAllAsString();
    }
  }
}
