package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.Pools;
import dev.pool.ThreadPool;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;

/** Whatever leads into a pool serves {@code Async} as the pool's own bean does. */
@Timeout(120)
class AsyncOnViewsTest {
  @Configuration(proxyBeanMethods = false)
  static class Views {
    @Bean
    AsyncTaskExecutor patient(PoolExecutor orders) {
      return orders.forKey("one").withTimeout(Duration.ofHours(1));
    }

    @Bean
    AsyncTaskExecutor hasty(PoolExecutor orders) {
      return orders.withTimeout(Duration.ofMillis(500));
    }

    @Bean
    Executor coreView(PoolExecutor orders) {
      return orders.threadPool().withTimeout(Duration.ofHours(1));
    }

    @Bean
    ThreadPool own() {
      return Pools.single("own");
    }
  }

  static class Service {
    @Async("${on}")
    public void run(Callable<?> body) throws Exception {
      body.call();
    }

    @Async("${on}")
    public CompletableFuture<?> completable(Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }

    @Async("${on}")
    public Future<?> future(Callable<?> body) throws Exception {
      return completedFuture(body.call());
    }
  }

  private static ApplicationContextRunner on(String qualifier) {
    return runner(
            "on=" + qualifier,
            "pool.defaults.uncaught-exception-handler=alarm",
            "pool.executors.orders.core-size=1",
            "pool.schedulers.ticks.core-size=1")
        .withBean("alarm", Alarm.class)
        .withUserConfiguration(Views.class, Service.class);
  }

  @ParameterizedTest
  @CsvSource({"patient, orders", "coreView, orders", "ticks, ticks"})
  void failuresAreCountedAndCancelsReachTheThread(String qualifier, String name) {
    on(qualifier)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              IOException failure = new IOException("no stock");
              Callable<?> failing =
                  () -> {
                    throw failure;
                  };
              service.run(failing);
              assertThat(context.getBean(Alarm.class).heard.take().failure()).isSameAs(failure);
              assertThatThrownBy(service.future(failing)::get).hasCause(failure);
              assertThatThrownBy(service.completable(failing)::get).hasCause(failure);
              ThreadPool pool = context.getBean(PoolRegistry.class).pools().get(name);
              assertThat(pool.stats().failedCount()).isEqualTo(3);

              Gate gate = new Gate();
              Future<?> running = service.completable(gate);
              gate.entered.await();
              running.cancel(true);
              gate.interrupted.await();
            });
  }

  @Test
  void viewsTimeoutInterruptsTheMethod() {
    on("hasty")
        .run(
            context -> {
              Gate gate = new Gate();
              assertThatThrownBy(context.getBean(Service.class).completable(gate)::get)
                  .hasCauseInstanceOf(TimeoutException.class);
              // The gate is never opened, so the only thread is free only if it was interrupted.
              context.getBean("orders", PoolExecutor.class).submit(() -> {}).get();
            });
  }

  @Test
  void viewCountsARunnableThatSpringSubmitsForAStage() {
    on("patient")
        .run(
            context -> {
              Runnable failing =
                  () -> {
                    throw new IllegalStateException("no stock");
                  };
              AsyncTaskExecutor view = context.getBean("patient", AsyncTaskExecutor.class);
              assertThatThrownBy(view.submitCompletable(failing)::get)
                  .hasMessageContaining("stock");
              assertThat(context.getBean(PoolExecutor.class).stats().failedCount()).isEqualTo(1);
            });
  }

  @Test
  void plainPoolRefusesAsSpringsUsersExpect() {
    on("own")
        .run(
            context -> {
              context.getBean("own", ThreadPool.class).shutdown();
              assertThatThrownBy(() -> context.getBean(Service.class).run(() -> null))
                  .isInstanceOf(TaskRejectedException.class);
            });
  }
}
