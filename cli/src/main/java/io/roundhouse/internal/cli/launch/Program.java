package io.roundhouse.internal.cli.launch;

import io.roundhouse.internal.cli.rank.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;

/**
 * What every rank runs.
 *
 * @param classPath all that a rank needs, the library included
 * @param scratch where a source file was compiled to
 */
public record Program(String mainClass, ClassPath classPath, Optional<ScratchFolder> scratch) {

  /** A main class of the launcher's own. */
  public static Program bundled(Class<?> mainClass) {
    return new Program(mainClass.getName(), ClassPath.ofLauncher(), Optional.empty());
  }

  /** The program that a user named: a source file, a jar, or a class on the given path. */
  public static Program find(String target, String classPath, ScratchFolder.Place place) {
    ClassPath given = ClassPath.parse(classPath);
    if (target.endsWith(".java")) {
      return SourceCompiler.compile(existing(target), given, place);
    }
    if (target.endsWith(".jar")) {
      Path jar = existing(target);
      return compiled(mainClassOf(jar), ClassPath.of(jar).then(given));
    }
    if (classPath.isEmpty()) {
      throw new LaunchException(
          "'" + target + "' is neither App.java nor app.jar; for a main class, add -cp PATH");
    }
    return compiled(target, given);
  }

  private static Program compiled(String mainClass, ClassPath given) {
    if (!given.contains(mainClass.replace('.', '/') + ".class")) {
      throw new LaunchException("there is no class " + mainClass + " in " + given);
    }
    return new Program(mainClass, given.withRankRuntime(), Optional.empty());
  }

  private static Path existing(String file) {
    Path path = Path.of(file);
    if (!Files.isRegularFile(path)) {
      throw new LaunchException("there is no file " + file);
    }
    return path;
  }

  private static String mainClassOf(Path jar) {
    try (JarFile file = new JarFile(jar.toFile())) {
      return Optional.ofNullable(file.getManifest())
          .map(manifest -> manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS))
          .map(String::strip)
          .orElseThrow(
              () ->
                  new LaunchException(
                      jar + " names no Main-Class in its manifest; use -cp " + jar + " MainClass"));
    } catch (IOException e) {
      throw new LaunchException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
    }
  }
}
