package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The API shows nothing that would stop the engine from changing, or the API from growing. */
@Tag("host")
class PublicApiTest {
  private static final List<Class<?>> TYPES = new ArrayList<>();

  @BeforeAll
  static void findPublicTypes() throws IOException, URISyntaxException, ClassNotFoundException {
    Path root = Path.of(Buffer.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted().toList()) {
        String name = root.relativize(file).toString().replace('/', '.');
        if (name.endsWith(".class") && !name.contains(".internal.")) {
          Class<?> type = Class.forName(name.replaceFirst("\\.class$", ""));
          if (isVisible(type)) {
            TYPES.add(type);
          }
        }
      }
    }
  }

  @Test
  void noSignatureNamesAnInternalType() {
    assertThat(TYPES.stream().flatMap(PublicApiTest::declarations).map(PublicApiTest::describe))
        .isNotEmpty()
        .noneMatch(line -> line.contains(".internal."));
  }

  @Test
  void usersCanImplementOnlyFunctions() {
    assertThat(TYPES)
        .filteredOn(type -> !type.isSealed() && !Modifier.isFinal(type.getModifiers()))
        .allMatch(
            type ->
                type.isAnnotation()
                    || type == Codec.class
                    // Its one class is in another package, which a sealed type cannot permit.
                    || type == Request.class
                    // The toolkit has one of its own.
                    || type == RoundhouseException.class
                    || type.isAnnotationPresent(FunctionalInterface.class));
  }

  private static boolean isVisible(Class<?> type) {
    return type == null
        || (Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass()));
  }

  private static Stream<AnnotatedElement> declarations(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.<Member[]>of(
                type.getDeclaredFields(), type.getDeclaredConstructors(), type.getDeclaredMethods())
            .flatMap(Stream::of)
            .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
            .filter(member -> !member.isSynthetic())
            .map(AnnotatedElement.class::cast));
  }

  private static String describe(AnnotatedElement element) {
    return switch (element) {
      case Class<?> type ->
          type.getName()
              + " extends "
              + Stream.concat(
                      Stream.ofNullable(type.getGenericSuperclass()),
                      Stream.of(type.getGenericInterfaces()))
                  .map(parent -> parent.getTypeName())
                  .toList();
      case Field field -> field.toGenericString();
      case Executable callable -> callable.toGenericString();
      default -> throw new AssertionError(element);
    };
  }
}
