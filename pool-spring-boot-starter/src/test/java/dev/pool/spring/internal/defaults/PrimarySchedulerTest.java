package dev.pool.spring.internal.defaults;

import static dev.pool.spring.Apps.failureOf;
import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

@Timeout(120)
class PrimarySchedulerTest {
  private final ApplicationContextRunner app =
      runner("pool.schedulers.ticks.core-size=1", "pool.schedulers.slow-jobs.core-size=1")
          .withUserConfiguration(Jobs.class);
  private final ApplicationContextRunner primary =
      app.withPropertyValues("pool.primary-scheduler=ticks");

  @Configuration(proxyBeanMethods = false)
  @EnableScheduling
  static class Jobs {
    final CompletableFuture<String> bare = new CompletableFuture<>();
    final CompletableFuture<String> named = new CompletableFuture<>();

    @Scheduled(fixedDelay = 3_600_000)
    void tick() {
      bare.complete(threadName());
    }

    @Scheduled(fixedDelay = 3_600_000, scheduler = "slow-jobs")
    void settle() {
      named.complete(threadName());
    }
  }

  record Injected(TaskScheduler unnamed, TaskScheduler slowJobs) {}

  @Test
  void servesBareMethodsAndAnUnnamedSchedulerButNoNamedOne() {
    primary
        .withBean(Injected.class)
        .run(
            context -> {
              Injected injected = context.getBean(Injected.class);
              assertThat(context.getBean(Jobs.class).bare.join()).isEqualTo("ticks-1");
              assertThat(context.getBean(Jobs.class).named.join()).isEqualTo("slow-jobs-1");
              assertThat(threadOf(injected.unnamed())).isEqualTo("ticks-1");
              assertThat(threadOf(injected.slowJobs())).isEqualTo("slow-jobs-1");
              assertThat(context.getBean("taskScheduler")).isSameAs(context.getBean("ticks"));
              assertThat(context).doesNotHaveBean(ThreadPoolTaskScheduler.class);
            });
  }

  @Test
  void takesOverBesideASchedulerOfTheUsers() {
    primary
        .withBean("timers", ThreadPoolTaskScheduler.class)
        .run(context -> assertThat(context.getBean(Jobs.class).bare.join()).isEqualTo("ticks-1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pool.primaryScheduler=slowJobs", "pool.primary_scheduler=SLOW_JOBS"})
  void keyAndNameMayBeSpeltInAnyWay(String setting) {
    app.withPropertyValues(setting)
        .run(
            context ->
                assertThat(context.getBean(Jobs.class).bare.join()).isEqualTo("slow-jobs-1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "primary-schedular",
        "primary.scheduler",
        "default-scheduler",
        "scheduler.primary",
        "schedulers.primary",
        "schedulers.ticks.primary"
      })
  void wrongKeyNamesTheRightOne(String key) {
    app.withPropertyValues("pool." + key + "=ticks")
        .run(
            context ->
                assertThat(failureOf(context)).contains("Did you mean pool.primary-scheduler?"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tikcs", "orders"})
  void mustNameAScheduler(String name) {
    app.withPropertyValues("pool.executors.orders.core-size=1", "pool.primary-scheduler=" + name)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("No scheduler is named '" + name, "ticks", "pool.schedulers"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spring.task.scheduling.pool.size=4",
        "spring.task.scheduling.thread-name-prefix=x",
        "spring.task.scheduling.shutdown.await-termination=true",
        "spring.threads.virtual.enabled=true"
      })
  void failsBesideASettingOfBootsScheduler(String setting) {
    primary
        .withPropertyValues(setting)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains(setting.replaceAll("=.*", ""), "stop acting", "schedulers.ticks"));
  }

  @Test
  void failsBesideACustomizerOfBootsScheduler() {
    primary
        .withBean("quiet", ThreadPoolTaskSchedulerCustomizer.class, () -> scheduler -> {})
        .run(context -> assertThat(failureOf(context)).contains("'quiet' would stop acting"));
  }

  @Test
  void replacesNoSchedulerOfTheUsersAndNoOtherPool() {
    primary
        .withBean("taskScheduler", ThreadPoolTaskScheduler.class)
        .run(context -> assertThat(failureOf(context)).contains("your own bean 'taskScheduler'"));
    primary
        .withPropertyValues("pool.schedulers.taskScheduler.core-size=1")
        .run(context -> assertThat(failureOf(context)).contains("the pool 'taskScheduler' takes"));
  }

  @Test
  void schedulerNamedLikeBootsTakesItsPlaceAsSpringsOwnDoes() {
    for (ApplicationContextRunner named :
        List.of(
            app.withBean("taskScheduler", ThreadPoolTaskScheduler.class),
            app.withPropertyValues("pool.schedulers.taskScheduler.core-size=1"))) {
      named
          .withPropertyValues("spring.task.scheduling.pool.size=4")
          .run(
              context ->
                  assertThat(context.getBean(Jobs.class).bare.join()).isEqualTo("taskScheduler-1"));
    }
  }

  private static String threadOf(TaskScheduler scheduler) {
    CompletableFuture<String> thread = new CompletableFuture<>();
    scheduler.schedule(() -> thread.complete(threadName()), Instant.now());
    return thread.join();
  }
}
