package dev.pool.spring.internal.defaults;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static dev.pool.spring.Apps.threadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Bare;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Adding pools moves none of the work that an application already has. */
@Timeout(120)
class BesideUsersSetupTest {
  private final ApplicationContextRunner app =
      runner("pool.executors.orders.core-size=1").withUserConfiguration(Orders.class, Bare.class);

  record Unnamed(Executor executor) {}

  @Configuration(proxyBeanMethods = false)
  @EnableAsync(order = 7)
  static class OwnEnableAsync {}

  @Configuration(proxyBeanMethods = false)
  @EnableScheduling
  static class Scheduling {
    final CompletableFuture<String> thread = new CompletableFuture<>();

    @Scheduled(fixedDelay = 3_600_000)
    void tick() {
      thread.complete(threadName());
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class OneExecutor {
    @Bean
    Executor mine() {
      return Apps.springExecutor("mine-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class ConventionalName {
    @Bean
    TaskExecutor taskExecutor() {
      return Apps.springExecutor("conventional-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class SecondExecutor {
    @Bean
    TaskExecutor second() {
      return Apps.springExecutor("second-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class PrimaryExecutor {
    @Bean
    @Primary
    TaskExecutor favourite() {
      return Apps.springExecutor("favourite-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class NonDefaultExecutor {
    @Bean(defaultCandidate = false)
    TaskExecutor hidden() {
      return Apps.springExecutor("hidden-");
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class JdkExecutor {
    @Bean
    ExecutorService jdk() {
      return Executors.newSingleThreadExecutor(new CustomizableThreadFactory("jdk-"));
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class SpringScheduler {
    @Bean
    ThreadPoolTaskScheduler timers() {
      return new ThreadPoolTaskScheduler();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class JdkScheduler {
    @Bean(destroyMethod = "shutdownNow")
    ScheduledExecutorService jdkTimers() {
      return Executors.newSingleThreadScheduledExecutor(
          new CustomizableThreadFactory("jdkTimers-"));
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Configurer implements AsyncConfigurer {
    @Override
    public Executor getAsyncExecutor() {
      return new SimpleAsyncTaskExecutor("configured-");
    }
  }

  static Stream<List<Class<?>>> setups() {
    return Stream.of(
        List.of(),
        List.of(OneExecutor.class),
        List.of(OneExecutor.class, SecondExecutor.class),
        List.of(ConventionalName.class, SecondExecutor.class),
        List.of(PrimaryExecutor.class, SecondExecutor.class),
        List.of(NonDefaultExecutor.class),
        List.of(NonDefaultExecutor.class, SecondExecutor.class),
        List.of(JdkExecutor.class),
        List.of(JdkExecutor.class, SecondExecutor.class),
        List.of(SpringScheduler.class),
        List.of(JdkScheduler.class),
        List.of(JdkScheduler.class, SpringScheduler.class),
        List.of(Configurer.class),
        List.of(Configurer.class, OneExecutor.class));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void workRunsWhereItDidWithoutPools(List<Class<?>> setup) {
    ApplicationContextRunner plain =
        runner()
            .withUserConfiguration(OwnEnableAsync.class, Bare.class)
            .withUserConfiguration(setup.toArray(Class<?>[]::new));
    for (ApplicationContextRunner before :
        List.of(
            plain,
            plain.withUserConfiguration(Scheduling.class),
            plain.withPropertyValues("spring.task.execution.mode=force"),
            plain.withPropertyValues("spring.threads.virtual.enabled=true"))) {
      Map<String, String> expected = threads(before);
      assertThat(
              threads(
                  before.withPropertyValues(
                      "pool.executors.orders.core-size=1", "pool.schedulers.ticks.core-size=1")))
          .containsAllEntriesOf(expected);
    }
  }

  /** Returns where each kind of unnamed work runs, without the threads' numbers. */
  private static Map<String, String> threads(ApplicationContextRunner application) {
    Map<String, String> threads = new HashMap<>();
    application.run(
        context -> {
          threads.put("@Async", context.getBean(Bare.class).thread().join());
          context
              .getBeanProvider(Scheduling.class)
              .ifAvailable(bean -> threads.put("@Scheduled", bean.thread.join()));
          for (Class<? extends Executor> type : List.of(Executor.class, TaskExecutor.class)) {
            context
                .getBeanProvider(type)
                .ifUnique(bean -> threads.put(type.getName(), threadOf(bean)));
          }
        });
    threads.replaceAll((work, thread) -> thread.replaceAll("\\d", ""));
    return threads;
  }

  @Configuration(proxyBeanMethods = false)
  static class OldName {
    @Bean
    TaskExecutor legacy(PoolExecutor orders) {
      return orders;
    }
  }

  @Test
  void beanMethodThatReturnsAPoolServesBareMethodsAsAnyExecutorOfTheUsersDoes() {
    app.withUserConfiguration(OldName.class)
        .run(
            context ->
                assertThat(context.getBean(Bare.class).thread().join()).isEqualTo("orders-1"));
  }

  @Test
  void usersEnableAsyncKeepsItsAttributes() {
    app.withUserConfiguration(OwnEnableAsync.class)
        .run(
            context -> {
              AsyncAnnotationBeanPostProcessor theirs =
                  context.getBean(AsyncAnnotationBeanPostProcessor.class);
              assertThat(theirs.getOrder()).isEqualTo(7);
              assertThat(theirs.isProxyTargetClass()).isFalse();
              assertThat(context.getBean(Orders.class).completable(Apps::threadName).join())
                  .isEqualTo("orders-1");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "force"})
  void primaryTakesOverBesideAnExecutorOfTheUsers(String mode) {
    app.withPropertyValues("pool.primary=orders", "spring.task.execution.mode=" + mode)
        .withUserConfiguration(OneExecutor.class, Unnamed.class)
        .run(
            context -> {
              assertThat(context.getBean(Bare.class).thread().join()).isEqualTo("orders-1");
              assertThat(threadOf(context.getBean(Unnamed.class).executor())).isEqualTo("orders-1");
            });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void usersOwnChoicesOutrankPrimaryAndThatIsLogged(CapturedOutput output) {
    app.withPropertyValues("pool.primary=orders")
        .withUserConfiguration(Configurer.class, PrimaryExecutor.class, Unnamed.class)
        .run(
            context -> {
              assertThat(context.getBean(Bare.class).thread().join()).startsWith("configured-");
              assertThat(threadOf(context.getBean(Unnamed.class).executor()))
                  .startsWith("favourite-");
              assertThat(context.getBean(Orders.class).completable(Apps::threadName).join())
                  .isEqualTo("orders-1");
              assertThat(output).contains("stay on the executor of your AsyncConfigurer");
            });
  }

  @Test
  void lazyInitializationStillBuildsAndDrainsThePools() {
    app.withInitializer(
            context ->
                context.addBeanFactoryPostProcessor(
                    new LazyInitializationBeanFactoryPostProcessor()))
        .withPropertyValues("pool.executors.orders.prestart=true")
        .run(
            context -> {
              PoolExecutor pool = context.getBean(PoolExecutor.class);
              assertThat(pool.stats().poolSize()).isEqualTo(1);
              assertThat(context.getBean(Orders.class).completable(Apps::threadName).join())
                  .isEqualTo("orders-1");
              context.close();
              assertThat(pool.isTerminated()).isTrue();
            });
  }

  @Test
  void childContextSharesItsParentsPoolsAndLeavesThemOpen() {
    app.withPropertyValues("pool.primary=orders", "pool.executors.mail.core-size=1")
        .run(
            parent -> {
              app.withParent(parent)
                  .withPropertyValues(
                      "pool.executors.reports.core-size=1", "pool.executors.mail.core-size=3")
                  .run(
                      child -> {
                        assertThat(child.getBean("orders")).isSameAs(parent.getBean("orders"));
                        assertThat(child.getBean(PoolRegistry.class).pools())
                            .containsOnlyKeys("reports", "mail");
                        assertThat(child.getBean("mail", PoolExecutor.class).settings().coreSize())
                            .isEqualTo(3);
                        assertThat(child.getBean(Orders.class).completable(Apps::threadName).join())
                            .isEqualTo("orders-1");
                        assertThat(child.getBean(Bare.class).thread().join()).isEqualTo("orders-1");
                      });
              assertThat(threadOf(parent.getBean("orders", Executor.class))).isEqualTo("orders-1");
              assertThat(threadOf(parent.getBean("mail", Executor.class))).isEqualTo("mail-1");
            });
  }
}
