import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Appends unreachable code to the {@code @CompiledAlone} methods in a folder of classes, until
 * HotSpot finds them too long to inline. Unlike a JVM flag, that works however a rank is started.
 */
final class PadStages {
  private static final String MARK = "Lio/roundhouse/internal/transport/CompiledAlone;";

  /** HotSpot's {@code FreqInlineSize}. */
  private static final int LONGEST_INLINED = 325;

  private PadStages() {}

  static void main(String[] arguments) throws IOException {
    // Stack maps are made anew, from the classes on the class path.
    ClassFile format =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
    try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassModel model = format.parse(file);
        if (model.methods().stream().anyMatch(PadStages::needsPadding)) {
          ClassTransform padding =
              ClassTransform.transformingMethodBodies(
                  PadStages::needsPadding, CodeTransform.endHandler(PadStages::pad));
          Files.write(file, format.transformClass(model, padding));
        }
      }
    }
  }

  private static boolean needsPadding(MethodModel method) {
    return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
            .flatMap(attribute -> attribute.annotations().stream())
            .anyMatch(annotation -> annotation.className().equalsString(MARK))
        && method.findAttribute(Attributes.code()).orElseThrow().codeLength() <= LONGEST_INLINED;
  }

  private static void pad(CodeBuilder code) {
    for (int i = 0; i < LONGEST_INLINED; i++) {
      code.nop();
    }
    code.athrow();
  }
}
