package io.roundhouse.internal.cli.launch;

import static java.util.stream.Collectors.joining;

import io.roundhouse.examples.heat.Heat;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mpi.MPI;
import org.HdrHistogram.Histogram;
import org.apache.commons.math3.linear.RealVector;
import org.jfree.chart.JFreeChart;
import org.jtransforms.fft.DoubleFFT_1D;
import org.slf4j.Logger;
import org.slf4j.simple.SimpleLogger;
import org.visnow.jlargearrays.LargeArray;
import picocli.CommandLine;

/** Jars and folders of classes, by their absolute paths. */
public record ClassPath(List<Path> entries) {
  private static final String LOG_PROVIDER = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";

  /** The library, what it depends on, and a logger. */
  public static ClassPath ofLibrary() {
    return ofRank().without(ClassPath.class);
  }

  /** Without what only the bundled programs use. */
  private static ClassPath ofRank() {
    return ofLauncher()
        .without(Heat.class)
        .without(CommandLine.class)
        .without(JFreeChart.class)
        .without(Histogram.class)
        .without(RealVector.class)
        .without(DoubleFFT_1D.class)
        .without(LargeArray.class);
  }

  /** Without the start-up cache's copies of classes. */
  static ClassPath ofLauncher() {
    return ofThisJvm()
        .without(StartupCache.named().map(cache -> cache.forLauncher().jar()).stream().toList());
  }

  static ClassPath ofThisJvm() {
    return parse(System.getProperty("java.class.path"));
  }

  /** Reads the syntax of {@code java -cp}, where {@code lib/*} means the jars in {@code lib}. */
  static ClassPath parse(String text) {
    return new ClassPath(
        Arrays.stream(text.split(File.pathSeparator))
            .filter(entry -> !entry.isEmpty())
            .flatMap(ClassPath::expand)
            .map(Path::toAbsolutePath)
            .toList());
  }

  /** On Windows no {@link Path} can hold an asterisk. */
  private static Stream<Path> expand(String entry) {
    return new File(entry).getName().equals("*")
        ? jarsIn(Path.of(entry.substring(0, entry.lastIndexOf('*'))).toAbsolutePath())
        : Stream.of(Path.of(entry));
  }

  /** This path, then what a rank needs besides. A logger on this path replaces the default one. */
  ClassPath withRankRuntime() {
    ClassPath runtime = ofRank();
    ClassPath own = hasOldLoggingApiAlone() ? runtime.homeOf(Logger.class).then(this) : this;
    ClassPath all =
        own.thenLibrary(contains(LOG_PROVIDER) ? runtime.without(SimpleLogger.class) : runtime);
    return new ClassPath(all.entries.stream().distinct().toList());
  }

  /** SLF4J 1.7 cannot find the default logger, so without one of its own it would log nothing. */
  private boolean hasOldLoggingApiAlone() {
    return contains("org/slf4j/Logger.class")
        && !contains("org/slf4j/spi/SLF4JServiceProvider.class")
        && !contains("org/slf4j/impl/StaticLoggerBinder.class");
  }

  private ClassPath homeOf(Class<?> member) {
    return without(without(member).entries);
  }

  /**
   * An old MPI library on this path, perhaps by way of a manifest, would make each rank a job of
   * its own. So the library's {@code mpi} package goes ahead of it. But a program that has written
   * its own such package keeps it, and must not get parts of another.
   */
  ClassPath thenLibrary(ClassPath library) {
    if (!contains("mpi/MPI.class") && !contains("mpi/MPI.java")) {
      return then(library);
    }
    return hasOldMpi()
        ? library.homeOf(MPI.class).then(this).then(library)
        : then(library.without(MPI.class));
  }

  private boolean hasOldMpi() {
    return !contains("mpi/MPI.java")
        && contains("mpi/Intracomm.class")
        && search(
            loader -> {
              try (InputStream mpi =
                  Objects.requireNonNull(loader.getResourceAsStream("mpi/MPI.class"))) {
                return !new String(mpi.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .contains("io/roundhouse/");
              } catch (IOException e) {
                throw new LaunchException("cannot read the class path: " + e, e);
              }
            });
  }

  ClassPath then(ClassPath later) {
    return new ClassPath(Stream.concat(entries.stream(), later.entries.stream()).toList());
  }

  static ClassPath of(Path entry) {
    return new ClassPath(List.of(entry.toAbsolutePath()));
  }

  boolean contains(String resource) {
    return search(loader -> loader.getResource(resource) != null);
  }

  /** Applies {@code search} to a loader that sees this path and none of the launcher's own. */
  public <T> T search(Function<ClassLoader, T> search) {
    try (URLClassLoader loader = open()) {
      return search.apply(loader);
    } catch (IOException e) {
      throw new LaunchException("cannot read the class path: " + e, e);
    }
  }

  URLClassLoader open() throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  ClassPath without(List<Path> unwanted) {
    return new ClassPath(entries.stream().filter(entry -> !unwanted.contains(entry)).toList());
  }

  /** The class's code source would not do: that may be the start-up cache. */
  private ClassPath without(Class<?> member) {
    String file = member.getName().replace('.', '/') + ".class";
    return without(
        ClassLoader.getSystemClassLoader()
            .resources(file)
            .map(url -> url.toString().replaceAll("^jar:|!?/" + Pattern.quote(file) + "$", ""))
            .map(home -> Path.of(URI.create(home)))
            .flatMap(home -> entries.stream().filter(entry -> isSameFile(entry, home)))
            .toList());
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException missing) {
      return false;
    }
  }

  private static Stream<Path> jarsIn(Path folder) {
    File[] jars = folder.toFile().listFiles((_, name) -> name.endsWith(".jar"));
    return jars == null ? Stream.empty() : Arrays.stream(jars).map(File::toPath).sorted();
  }

  @Override
  public String toString() {
    return entries.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }
}
