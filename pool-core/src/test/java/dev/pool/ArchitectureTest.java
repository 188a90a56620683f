package dev.pool;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pool.internal.engine.Engine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pool");

  private static final String INTERNAL = "dev.pool.internal.";

  /** Each may use only those before it. The API has two layers: its values, and its pools. */
  private static final List<String> LAYERS =
      List.of(
          "sync",
          "queue",
          "timer",
          "values",
          "base",
          "task",
          "worker",
          "lending",
          "admission",
          "schedule",
          "sizing",
          "monitor",
          "engine",
          "pools");

  private static final List<Class<?>> VALUES =
      List.of(
          BuiltInPolicy.class,
          DropReason.class,
          Growth.class,
          PoolListener.class,
          PoolSettings.class,
          PoolState.class,
          PoolStats.class,
          QueueOrder.class,
          Rejection.class,
          RejectionPolicy.class,
          RunningTask.class,
          TaskContext.class);

  private static final int LARGEST_CIRCLE = 6;

  /** Which files each file uses. */
  private static final Map<JavaClass, Set<JavaClass>> USES = new HashMap<>();

  static {
    for (JavaClass type : CORE) {
      Set<JavaClass> used = USES.computeIfAbsent(fileOf(type), unused -> new HashSet<>());
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> fileOf(dependency.getTargetClass().getBaseComponentType()))
          .filter(target -> target.getName().startsWith("dev.pool."))
          .forEach(used::add);
    }
  }

  private static JavaClass fileOf(JavaClass type) {
    return type.getEnclosingClass().map(ArchitectureTest::fileOf).orElse(type);
  }

  private static int layerOf(JavaClass file) {
    String where = file.getPackageName();
    if (where.startsWith(INTERNAL)) {
      return LAYERS.indexOf(where.substring(INTERNAL.length()));
    }
    return LAYERS.indexOf(VALUES.stream().anyMatch(file::isEquivalentTo) ? "values" : "pools");
  }

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    USES.forEach(
        (file, used) -> {
          assertThat(layerOf(file)).as("layer of %s", file).isNotNegative();
          assertThat(used).as("used by %s", file).allMatch(it -> layerOf(it) <= layerOf(file));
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
  void noPartKnowsTheEngine() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL + ".")
        .and(not(belongToAnyOf(Engine.class)))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Engine.class)
        .check(CORE);
  }

  @Test
  void nothingIsBuiltOnTheJdksPoolsOrFutureTask() {
    noClasses()
        .should()
        .dependOnClassesThat(
            belongToAnyOf(
                    AbstractExecutorService.class,
                    Executors.class,
                    ForkJoinPool.class,
                    FutureTask.class,
                    ScheduledThreadPoolExecutor.class,
                    ThreadPoolExecutor.class)
                .and(not(belongToAnyOf(ForkJoinPool.ManagedBlocker.class))))
        .check(CORE);
  }
}
