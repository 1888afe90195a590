package io.roundhouse.tests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleRulesTest {
  private static final String CONFIG = "io.roundhouse.internal.config..";
  private static final String SCHEDULES = "io.roundhouse.internal.schedules..";
  private static final String TRANSPORT = "io.roundhouse.internal.transport..";
  private static final String CLI = "io.roundhouse.internal.cli..";
  private static final String EXAMPLES = "io.roundhouse.examples..";
  private static final String TOOLKIT = "io.roundhouse.toolkit";
  private static final String INTERNAL = "io.roundhouse.internal..";

  private static final JavaClasses PROJECT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.roundhouse", "mpi", "mpjbuf", "mpjdev");

  @ParameterizedTest
  @ValueSource(strings = {CONFIG, SCHEDULES, TRANSPORT})
  void aLowerModuleUsesOnlyItselfAndConfigAndNoAkka(String module) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.roundhouse..", "akka..", "scala..")
                .and(not(resideInAnyPackage(module, CONFIG))))
        .check(PROJECT);
  }

  @Test
  void internalPackagesFormNoCycle() {
    slices().matching("io.roundhouse.internal.(**)").should().beFreeOfCycles().check(PROJECT);
  }

  @Test
  void schedulesDoNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage(SCHEDULES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net..", "java.nio.file..", "java.nio.channels..")
        .check(PROJECT);
  }

  @Test
  void theExamplesTheToolkitAndTheMpiPackageUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage(EXAMPLES, TOOLKIT, "mpi", "mpjbuf", "mpjdev")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL)
        .check(PROJECT);
  }

  @Test
  void theLibraryKnowsNothingOfTheCommandLine() {
    noClasses()
        .that()
        .resideOutsideOfPackages(CLI, EXAMPLES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(CLI, EXAMPLES, "picocli..")
        .check(PROJECT);
  }

  @Test
  void allButThePublicPackagesAreInternal() {
    classes()
        .should()
        .resideInAnyPackage(
            "io.roundhouse",
            "io.roundhouse.akka",
            "io.roundhouse.testkit",
            TOOLKIT,
            "mpi",
            "mpjbuf",
            "mpjdev",
            INTERNAL,
            EXAMPLES)
        .check(PROJECT);
  }

  @Test
  void publicSignaturesShowNoAkkaType() {
    List<JavaClass> shown =
        PROJECT.that(resideInAnyPackage("io.roundhouse", "io.roundhouse.testkit")).stream()
            .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream())
            .toList();

    assertThat(shown).isNotEmpty().noneMatch(resideInAPackage("akka.."));
  }
}
