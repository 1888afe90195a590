package programs;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SurfaceTest {
  private static final JavaClasses ALL =
      new ClassFileImporter().importPackages("mpi", "mpjbuf", "programs");

  /** Most methods only pass their arguments on to another, which is then tested too. */
  @Test
  void theTestsReachEveryMethodThatAProgramCanCall() {
    Set<JavaCodeUnit> reached = new HashSet<>();
    units()
        .filter(unit -> unit.getOwner().getPackageName().startsWith("programs"))
        .forEach(unit -> reach(unit, reached));
    assertThat(
            units()
                .filter(SurfaceTest::isOffered)
                .filter(unit -> !reached.contains(unit))
                .map(JavaCodeUnit::getFullName))
        .isEmpty();
    assertThat(reached.stream().filter(SurfaceTest::isOffered)).hasSizeGreaterThan(500);
  }

  private static Stream<JavaCodeUnit> units() {
    return ALL.stream().flatMap(type -> type.getCodeUnits().stream());
  }

  private static boolean isOffered(JavaCodeUnit unit) {
    Set<JavaModifier> modifiers = unit.getModifiers();
    return unit.getOwner().getPackageName().startsWith("mp")
        && unit.getOwner().isTopLevelClass() != unit.getOwner().getSimpleName().equals("Data")
        && !unit.getOwner().isRecord()
        && !unit.getOwner().isEnum()
        && (modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED))
        && !modifiers.contains(JavaModifier.ABSTRACT)
        && !modifiers.contains(JavaModifier.BRIDGE);
  }

  private static boolean isAbstract(CodeUnitAccessTarget target) {
    return target
        .resolveMember()
        .filter(it -> it.getModifiers().contains(JavaModifier.ABSTRACT))
        .isPresent();
  }

  /** A call reaches its target, what that overrides, and what implements it if it is abstract. */
  private static void reach(JavaCodeUnit unit, Set<JavaCodeUnit> reached) {
    if (reached.add(unit)) {
      Stream.concat(unit.getCallsFromSelf().stream(), unit.getCodeUnitReferencesFromSelf().stream())
          .filter(call -> ALL.contain(call.getTargetOwner().getName()))
          .forEach(
              call ->
                  Stream.concat(
                          call.getTargetOwner().getClassHierarchy().stream(),
                          call.getTargetOwner().getAllSubclasses().stream()
                              .filter(_ -> isAbstract(call.getTarget())))
                      .flatMap(type -> type.getCodeUnits().stream())
                      .filter(
                          target ->
                              ALL.contain(target.getOwner().getName())
                                  && target.getName().equals(call.getName())
                                  && target
                                      .getRawParameterTypes()
                                      .equals(call.getTarget().getRawParameterTypes()))
                      .forEach(target -> reach(target, reached)));
    }
  }
}
