package dev.pool.spring.internal.schedule;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.PoolScheduler;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

@Timeout(120)
class ScheduledTimeoutTest {
  @Configuration(proxyBeanMethods = false)
  @EnableScheduling
  static class Scheduling {}

  static class RepeatsAndThrows {
    @Scheduled(fixedDelay = 1, timeUnit = HOURS, scheduler = "ticks")
    void hang() throws InterruptedException {
      new CountDownLatch(1).await();
    }
  }

  static class RepeatsAndReturns {
    @Scheduled(fixedRate = 1, timeUnit = HOURS, scheduler = "ticks")
    void hang() {
      new Gate().call();
    }
  }

  static class RunsOnceAndThrows {
    @Scheduled(initialDelay = 1, scheduler = "ticks")
    void hang() throws InterruptedException {
      new CountDownLatch(1).await();
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {RepeatsAndThrows.class, RepeatsAndReturns.class, RunsOnceAndThrows.class})
  void interruptedRunIsCountedAndReportedOnceAsATimeout(Class<?> job) {
    runner(
            "pool.schedulers.ticks.run-timeout=20ms",
            "pool.defaults.uncaught-exception-handler=alarm")
        .withBean("alarm", Alarm.class)
        .withUserConfiguration(Scheduling.class, job)
        .run(
            context -> {
              PoolScheduler ticks = context.getBean(PoolScheduler.class);
              Alarm alarm = context.getBean(Alarm.class);
              await()
                  .atMost(20, SECONDS)
                  .until(() -> ticks.stats().completedCount() == 1 && !alarm.heard.isEmpty());

              context.close(); // A pool that ends reports the failures that nobody has read.
              assertThat(alarm.heard)
                  .singleElement()
                  .extracting(Alarm.Heard::failure)
                  .isInstanceOf(TimeoutException.class);
              assertThat(ticks.stats().failedCount()).isOne();
            });
  }
}
