package dev.pool;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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

  @Test
  void queuesKnowOnlyThemselves() {
    classes()
        .that()
        .resideInAPackage("..internal.queue")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..internal.queue", "java..", "org.jspecify..")
        .check(CORE);
  }

  @Test
  void timersKnowNothingOfTheEngineOrTheApi() {
    noClasses()
        .that()
        .resideInAPackage("..internal.timer")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.engine", "dev.pool")
        .check(CORE);
  }

  @Test
  void engineUsesOnlyTheValuesAndCallbacksOfTheApi() {
    noClasses()
        .that()
        .resideInAPackage("..internal.engine")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.pool")
                .and(
                    not(
                        belongToAnyOf(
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
                            TaskContext.class))))
        .check(CORE);
  }

  @Test
  void apiReachesQueuesAndTimersOnlyThroughTheEngine() {
    noClasses()
        .that()
        .resideInAPackage("dev.pool")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..internal.queue", "..internal.timer")
        .check(CORE);
  }

  @Test
  void nothingIsBuiltOnTheJdksPoolsOrFutureTask() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            AbstractExecutorService.class,
            Executors.class,
            ForkJoinPool.class,
            FutureTask.class,
            ScheduledThreadPoolExecutor.class,
            ThreadPoolExecutor.class)
        .check(CORE);
  }
}
