package dev.pool.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  private static final int LARGEST_CIRCLE = 2;

  /** Which files each file uses. */
  private static final Map<JavaClass, Set<JavaClass>> USES = new HashMap<>();

  static {
    for (JavaClass type : STARTER) {
      Set<JavaClass> used = USES.computeIfAbsent(fileOf(type), unused -> new HashSet<>());
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> fileOf(dependency.getTargetClass().getBaseComponentType()))
          .filter(target -> target.getName().startsWith(ROOT))
          .forEach(used::add);
    }
  }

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
    assertThat(USES).isNotEmpty();
    USES.forEach(
        (file, used) -> {
          assertThat(rankOf(file)).as("rank of %s", file).isNotNegative();
          assertThat(used).as("used by %s", file).allMatch(it -> rankOf(it) <= rankOf(file));
        });
  }

  @Test
  void circlesOfClassesStaySmall() {
    for (JavaClass file : USES.keySet()) {
      assertThat(reachableFrom(file).stream().filter(it -> reachableFrom(it).contains(file)))
          .as("the circle of %s", file)
          .hasSizeLessThanOrEqualTo(LARGEST_CIRCLE);
    }
  }

  private static Set<JavaClass> reachableFrom(JavaClass start) {
    Set<JavaClass> reached = new HashSet<>();
    Deque<JavaClass> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      USES.get(open.poll()).stream().filter(reached::add).forEach(open::add);
    }
    return reached;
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
