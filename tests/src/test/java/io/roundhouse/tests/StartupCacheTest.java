package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Making a cache is slow, so only one test has its own. */
class StartupCacheTest {
  private static final String CACHED = "akka.actor.Props source: shared objects file";
  private static final String NOT_CACHED = "akka.actor.Props source: file:";

  @TempDir Path folder;

  /** Logs where it gets a class of the library from. */
  static final class LoadsAClass {
    static void main() throws ClassNotFoundException {
      Class.forName("akka.actor.Props", false, ClassLoader.getSystemClassLoader());
    }
  }

  @Tag("large")
  @Test
  void aCacheIsMadeOnceThenReusedAndReplacedWhenCorrupt() throws Exception {
    Path caches = folder.resolve("my caches");
    Path unused = Files.createDirectories(caches.resolve("jvm.1-1"));
    Files.setLastModifiedTime(unused, FileTime.fromMillis(0));
    Path anotherCheckouts = Files.createDirectories(caches.resolve("jvm.2-2"));

    try (Launch first = start(caches.toString());
        Launch second = start(caches.toString())) {
      assertThat(classLog(first)).contains(CACHED);
      assertThat(classLog(second)).contains(CACHED);
    }
    assertThat(unused).doesNotExist();
    assertThat(anotherCheckouts).exists();

    Path archive = onlyArchiveIn(caches);
    FileTime made = Files.getLastModifiedTime(archive);
    assertThat(classLog(start(caches.toString()))).contains(CACHED);
    assertThat(Files.getLastModifiedTime(archive)).isEqualTo(made);

    Path earlierBuilds = Files.createDirectory(Path.of(archive.getParent() + "0"));
    damage(archive);
    damage(archive.resolveSibling("launcher.jsa"));
    assertThat(classLog(start(caches.toString()))).contains(CACHED);
    assertThat(Files.getLastModifiedTime(archive)).isGreaterThan(made);
    assertThat(earlierBuilds).doesNotExist();
  }

  @Test
  void aJobDoesWithoutACacheThatIsOffOrCannotBeWritten() throws Exception {
    Path underAFile = Files.createFile(folder.resolve("file")).resolve("caches");

    assertThat(classLog(start("off"))).contains(NOT_CACHED);
    assertThat(classLog(start(underAFile.toString()))).contains(NOT_CACHED);
  }

  @Test
  void aJvmThatCannotUseTheCacheSaysNothing() throws Exception {
    for (String option : List.of("-J-XX:+UseZGC", "-J-Xmx40g", "-J-XX:AOTMode=off")) {
      assertThat(classLog(new Launch(Launch.SCRIPT, folder, job(option)))).contains(NOT_CACHED);
    }
  }

  @Test
  void aProgramsOwnVersionOfACachedClassWins() throws Exception {
    Path props = folder.resolve("Props.java");
    Files.writeString(props, "package akka.actor; class Props { void main() { IO.print(7); } }");
    var javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-d", folder.toString(), props.toString()))
        .isZero();

    assertThat(Launch.run(folder, "run", "-n", "1", "-cp", ".", "akka.actor.Props"))
        .isEqualTo(new Launch.Result(0, "[0] 7\n", ""));
  }

  private Launch start(String caches) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("ROUNDHOUSE_STARTUP_CACHE=" + caches, Launch.SCRIPT.toString()));
    command.addAll(List.of(job()));
    return new Launch(Path.of("env"), folder, command.toArray(String[]::new));
  }

  private static String[] job(String... options) {
    List<String> words = new ArrayList<>(List.of("run", "-n", "1", "-J-Xlog:class+load:stdout"));
    words.addAll(List.of(options));
    words.addAll(List.of("-cp", Launch.TEST_CLASSES, LoadsAClass.class.getName()));
    return words.toArray(String[]::new);
  }

  private static String classLog(Launch launch) throws Exception {
    try (launch) {
      Launch.Result result = launch.result().assertExit(0);
      assertThat(result.err()).isEmpty();
      assertThat(result.out().lines()).allMatch(line -> line.contains("[class,load"));
      return result.out();
    }
  }

  private static Path onlyArchiveIn(Path caches) throws IOException {
    try (Stream<Path> files = Files.walk(caches)) {
      List<Path> archives = files.filter(file -> file.endsWith("rank.jsa")).toList();
      assertThat(archives).hasSize(1);
      return archives.getFirst();
    }
  }

  /** Spares the header, which is all that a JVM checks. */
  private static void damage(Path archive) throws IOException {
    assertThat(archive.toFile().setWritable(true)).isTrue();
    try (RandomAccessFile file = new RandomAccessFile(archive.toFile(), "rw")) {
      file.seek(1 << 16);
      file.write(new byte[1 << 22]);
    }
  }
}
