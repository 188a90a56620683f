package dev.pool.spring;

import static dev.pool.spring.Apps.threadOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.LiveSettings;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.spring.Apps.Bare;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.internal.defaults.BootsExecutorChoiceTest.Choice;
import dev.pool.spring.internal.defaults.BootsExecutorChoiceTest.Choosers;
import dev.pool.spring.internal.defaults.DefaultScheduler;
import dev.pool.spring.internal.settings.SinglePoolProperties;
import dev.pool.spring.internal.shutdown.ShutdownOrderTest;
import io.micrometer.context.ContextSnapshotFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.MDC;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.aot.AbstractAotProcessor.Settings;
import org.springframework.context.aot.ContextAotProcessor;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.test.tools.CompileWithForkedClassLoader;
import org.springframework.core.test.tools.SourceFile;
import org.springframework.core.test.tools.TestCompiler;
import org.springframework.javapoet.ClassName;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Generates and compiles the AOT code of a small application, and starts from that code. */
@Timeout(300)
@CompileWithForkedClassLoader
class AotTest {
  private static final List<String> BUILT_WITH =
      List.of(
          "pool.primary=order-io",
          "pool.primary-scheduler=ticks",
          "pool.schedulers.slow.core-size=1",
          "pool.executors.orders.core-size=1",
          "pool.executors.order-io.core-size=1",
          "pool.schedulers.ticks.core-size=1");

  private RuntimeHints hints;

  @Configuration(proxyBeanMethods = false)
  @EnableScheduling
  @ImportAutoConfiguration({
    TaskExecutionAutoConfiguration.class,
    TaskSchedulingAutoConfiguration.class,
    PoolAutoConfiguration.class
  })
  @Import({Orders.class, Bare.class, Keyed.class})
  static class Application {}

  record Order(String customerId) {}

  static class Keyed {
    @Async("orders")
    @PoolTask(key = "#order.customerId", timeout = "${keyed.timeout:1h}")
    public Future<?> run(Order order, Callable<?> body) throws Exception {
      return CompletableFuture.completedFuture(body.call());
    }
  }

  private static void keysTakeTurns(Keyed keyed) {
    try (Gate gate = new Gate()) {
      keyed.run(new Order("ada"), gate);
      Future<?> second = keyed.run(new Order("ada"), () -> null);
      keyed.run(new Order("bob"), () -> null).get();
      assertThat(second).isNotDone();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void generatedCodeTakesNewSettingsButNoNewPools(@TempDir Path output) throws IOException {
    ClassName initializer = generateInto(output);

    TestCompiler.forSystem()
        .withSources(sourcesIn(output))
        .compile(
            compiled -> {
              Object code = compiled.getInstance(Object.class, initializer.toString());
              try (GenericApplicationContext context =
                  start(code, "pool.executors.orders.core-size=3")) {
                assertThat(context.getBean("orders", PoolExecutor.class).settings().coreSize())
                    .isEqualTo(3);
                assertThat(context.getBean(Bare.class).thread().join()).isEqualTo("order-io-1");
                assertThat(threadOf(context.getBean("orderIo", Executor.class)))
                    .isEqualTo("order-io-1");
                assertThat(threadOf(context.getBean(Executor.class))).isEqualTo("order-io-1");
                assertThat(threadOf(context.getBean("taskScheduler", Executor.class)))
                    .isEqualTo("ticks-1");
                assertThat(context.getBeansOfType(Choice.class).values())
                    .extracting(Choice::threads)
                    .containsExactly("order-io", "order-io");
                assertThat(context.getBean(TaskScheduler.class))
                    .isInstanceOf(DefaultScheduler.class);
                keysTakeTurns(context.getBean(Keyed.class));
              }
              assertThatThrownBy(() -> start(code, "keyed.timeout=2"))
                  .hasMessageContaining("The unit is missing");
              try (GenericApplicationContext context = start(code, "pool.shutdown-timeout=0s")) {
                assertThatCode(() -> ShutdownOrderTest.closeLeavesADeafTaskBehind(context))
                    .doesNotThrowAnyException();
              }
              for (String change :
                  List.of(
                      "pool.executors.added.core-size=1",
                      "pool.primary=orders",
                      "pool.primary-scheduler=slow")) {
                assertThatThrownBy(() -> start(code, change))
                    .rootCause()
                    .hasMessageContaining("Spring AOT fixes pool names");
              }
            });
  }

  @Test
  void hintsCoverWhatTheStarterLooksUpOrProxies(@TempDir Path output) {
    generateInto(output);

    assertThat(hints)
        .matches(RuntimeHintsPredicates.reflection().onType(MDC.class))
        .matches(RuntimeHintsPredicates.reflection().onType(ContextSnapshotFactory.class))
        .matches(
            RuntimeHintsPredicates.reflection()
                .onType(SinglePoolProperties.class)
                .withMemberCategory(MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS))
        .matches(
            RuntimeHintsPredicates.reflection()
                .onType(PoolBuilder.class)
                .withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS))
        .matches(
            RuntimeHintsPredicates.reflection()
                .onType(LiveSettings.class)
                .withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS))
        .matches(
            RuntimeHintsPredicates.reflection()
                .onType(PoolSettings.class)
                .withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS))
        .matches(RuntimeHintsPredicates.reflection().onType(Order.class))
        .matches(RuntimeHintsPredicates.proxies().forInterfaces(ListableBeanFactory.class));
  }

  private ClassName generateInto(Path output) {
    Settings settings =
        Settings.builder()
            .sourceOutput(output.resolve("sources"))
            .resourceOutput(output.resolve("resources"))
            .classOutput(output.resolve("classes"))
            .groupId("example")
            .artifactId("application")
            .build();
    return new ContextAotProcessor(Application.class, settings) {
      @Override
      protected GenericApplicationContext prepareApplicationContext(Class<?> application) {
        AnnotationConfigApplicationContext build = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(BUILT_WITH).applyTo(build);
        build.register(Choosers.class, application);
        return build;
      }

      @Override
      protected void writeHints(RuntimeHints generated) {
        hints = generated;
      }
    }.process();
  }

  private static List<SourceFile> sourcesIn(Path output) throws IOException {
    try (Stream<Path> files = Files.walk(output.resolve("sources"))) {
      return files
          .filter(Files::isRegularFile)
          .map(FileSystemResource::new)
          .map(SourceFile::of)
          .toList();
    }
  }

  @SuppressWarnings("unchecked")
  private static GenericApplicationContext start(Object code, String change) {
    GenericApplicationContext context = new GenericApplicationContext();
    TestPropertyValues.of(BUILT_WITH).and(change).applyTo(context);
    ((ApplicationContextInitializer<GenericApplicationContext>) code).initialize(context);
    context.refresh();
    return context;
  }
}
