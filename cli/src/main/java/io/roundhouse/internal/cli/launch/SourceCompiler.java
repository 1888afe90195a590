package io.roundhouse.internal.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import io.roundhouse.internal.cli.rank.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles {@code App.java} once for all ranks. As with {@code java App.java}, other source files
 * and resources are found in the tree that its package implies.
 */
final class SourceCompiler {
  private SourceCompiler() {}

  static Program compile(Path file, ClassPath given, ScratchFolder.Place place) {
    try {
      JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
      List<JavaFileObject> source = List.of(new SourceFile(file));
      // Syntax errors are reported by the compilation below.
      var parser =
          (JavacTask) javac.getTask(null, null, _ -> {}, List.of("-proc:none"), null, source);
      CompilationUnitTree unit = parser.parse().iterator().next();
      String packagePrefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
      Path sourceRoot = sourceRoot(file, packagePrefix);

      ScratchFolder classes = ScratchFolder.create(place);
      List<String> options =
          List.of(
              "-proc:none",
              "-g",
              "-d",
              classes.path().toString(),
              "-sourcepath",
              sourceRoot.toString(),
              "-cp",
              given
                  .then(ClassPath.of(sourceRoot))
                  .thenLibrary(ClassPath.ofLibrary())
                  .without(List.of(sourceRoot))
                  .then(given)
                  .toString());
      var compilation = (JavacTask) javac.getTask(null, null, null, options, null, source);
      compilation.addTaskListener(new DroppedRequests(compilation));
      if (!compilation.call()) {
        throw new LaunchException(file + " does not compile");
      }
      ClassPath own = ClassPath.of(classes.path()).then(given).then(ClassPath.of(sourceRoot));
      return new Program(
          packagePrefix + mainClass(file, unit), own.withRankRuntime(), Optional.of(classes));
    } catch (IOException e) {
      throw new LaunchException("cannot compile " + file + ": " + e, e);
    }
  }

  private static Path sourceRoot(Path file, String packagePrefix) {
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    Path packagePath = Path.of(packagePrefix.replace('.', '/'));
    return folder.endsWith(packagePath)
        ? folder.resolve("../".repeat(packagePath.getNameCount())).normalize()
        : folder;
  }

  /**
   * The first class that declares a main method, or else the first class, which may inherit one.
   */
  private static String mainClass(Path file, CompilationUnitTree unit) {
    List<ClassTree> classes =
        unit.getTypeDecls().stream()
            .filter(ClassTree.class::isInstance)
            .map(ClassTree.class::cast)
            .toList();
    return classes.stream()
        .filter(SourceCompiler::declaresMain)
        .findFirst()
        .or(() -> classes.stream().findFirst())
        .map(type -> type.getSimpleName().toString())
        .orElseThrow(() -> new LaunchException(file + " declares no class"));
  }

  private static boolean declaresMain(ClassTree type) {
    return type.getMembers().stream()
        .anyMatch(member -> member instanceof MethodTree m && m.getName().contentEquals("main"));
  }

  /** A file that may start with a byte order mark, and need not be named after its class. */
  private static final class SourceFile extends SimpleJavaFileObject {
    private final String text;

    SourceFile(Path file) throws IOException {
      super(file.toUri(), Kind.SOURCE);
      text = new String(Files.readAllBytes(file), UTF_8).replaceFirst("^\uFEFF", "");
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
  }
}
