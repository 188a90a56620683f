package dev.pool.spring;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ArchitectureTest {
  private static final String ROOT = "dev.pool.spring";

  private static final JavaClasses STARTER =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes"))
          .importPackages(ROOT);

  /** Each may use only those before it. */
  private static final List<String> PACKAGES =
      List.of(
          ".internal",
          ".internal.settings",
          ".internal.context",
          ".internal.schedule",
          ".internal.managed",
          ".internal.shutdown",
          ".internal.defaults",
          ".internal.async",
          ".internal.check",
          "",
          ".metrics",
          ".actuate",
          ".refresh",
          ".test");

  private static JavaClass fileOf(JavaClass type) {
    return type.getEnclosingClass().map(ArchitectureTest::fileOf).orElse(type);
  }

  private static int rankOf(JavaClass file) {
    // An annotation or interface of the API has no code, so any package may use it.
    if (file.getPackageName().equals(ROOT) && file.isInterface()) {
      return 0;
    }
    return PACKAGES.indexOf(file.getPackageName().substring(ROOT.length()));
  }

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    assertThat(STARTER).isNotEmpty();
    for (JavaClass type : STARTER) {
      int rank = rankOf(fileOf(type));
      assertThat(rank).as("rank of %s", type).isNotNegative();
      assertThat(type.getDirectDependenciesFromSelf())
          .map(dependency -> fileOf(dependency.getTargetClass().getBaseComponentType()))
          .filteredOn(used -> used.getName().startsWith(ROOT))
          .as("used by %s", type)
          .allMatch(used -> rankOf(used) <= rank);
    }
  }

  @Test
  void filesFormNoCircleButThatOfTheKeysAndTheirMistakes() {
    SliceAssignment byFile =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            return SliceIdentifier.of(fileOf(type).getName());
          }

          @Override
          public String getDescription() {
            return "files";
          }
        };
    slices()
        .assignedFrom(byFile)
        .should()
        .beFreeOfCycles()
        .ignoreDependency(simpleName("Keys"), simpleName("KeyMistakes"))
        .check(STARTER);
  }

  @Test
  void starterUsesOnlyThePublicApiOfTheCore() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pool.internal..")
        .check(STARTER);
  }
}
