package dev.pool.spring.internal.shutdown;

import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.PoolExecutor;
import dev.pool.spring.Side;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@Timeout(120)
public class ShutdownOrderTest {
  private final ApplicationContextRunner app =
      runner("pool.shutdown-timeout=1h", "pool.executors.orders.core-size=1");

  static class Phase implements SmartLifecycle {
    private static final AtomicLong STOPS = new AtomicLong();

    private final int phase;
    private volatile boolean running;
    volatile long stoppedAs;

    Phase(int phase) {
      this.phase = phase;
    }

    @Override
    public void start() {
      running = true;
    }

    @Override
    public void stop() {
      running = false;
      stoppedAs = STOPS.incrementAndGet();
    }

    @Override
    public boolean isRunning() {
      return running;
    }

    @Override
    public int getPhase() {
      return phase;
    }
  }

  /** Holds a thread from its start to its stop, in a phase that stops after the executors'. */
  static class Poller extends Phase {
    final Semaphore started = new Semaphore(0);
    private final Semaphore stopped = new Semaphore(0);
    private final Executor executor;

    Poller(Executor executor) {
      super(0);
      this.executor = executor;
    }

    @Override
    public void start() {
      super.start();
      executor.execute(
          () -> {
            started.release();
            stopped.acquireUninterruptibly();
          });
    }

    @Override
    public void stop() {
      super.stop();
      stopped.release();
    }
  }

  /** By their phases alone, the bystander would stop before the poller. */
  private static void pollerStopsFirst(ApplicationContextRunner app, Class<?> pollerBean) {
    Phase bystander = new Phase(1);
    app.withUserConfiguration(pollerBean)
        .withBean("bystander", Phase.class, () -> bystander)
        .run(
            context -> {
              Poller poller = context.getBean(Poller.class);
              poller.started.acquire();
              context.close();
              assertThat(poller.stoppedAs).isPositive().isLessThan(bystander.stoppedAs);
            });
  }

  static class OnOrders {
    @Bean
    Poller poller(@Qualifier("orders") Executor orders) {
      return new Poller(orders);
    }
  }

  @Test
  void userOfAnExecutorStopsFirst() {
    pollerStopsFirst(runner().withBean("orders", ThreadPoolTaskExecutor.class), OnOrders.class);
    pollerStopsFirst(app, OnOrders.class);
  }

  static class OnTicks {
    @Bean
    Poller poller(@Qualifier("ticks") TaskScheduler ticks) {
      return new Poller(task -> ticks.schedule(task, Instant.now()));
    }
  }

  @ParameterizedTest
  @EnumSource
  void userOfASchedulerStopsFirst(Side side) {
    pollerStopsFirst(side.app(), OnTicks.class);
  }

  @EnableScheduling
  static class OnAnyScheduler {
    @Bean
    Poller poller(TaskScheduler any) {
      return new Poller(task -> any.schedule(task, Instant.now()));
    }
  }

  @Test
  void userOfTheForwardingSchedulerStopsFirst() {
    pollerStopsFirst(runner(), OnAnyScheduler.class);
    pollerStopsFirst(Side.POOL.app(), OnAnyScheduler.class);
  }

  static class SecondName {
    @Bean
    Executor legacy(PoolExecutor orders) {
      return orders;
    }

    @Bean(destroyMethod = "close")
    Executor closing(PoolExecutor orders) {
      return orders;
    }
  }

  @Test
  void deadlineHoldsForAPoolThatIsABeanUnderASecondName() {
    app.withPropertyValues("pool.shutdown-timeout=0s")
        .withUserConfiguration(SecondName.class)
        .run(ShutdownOrderTest::closeLeavesADeafTaskBehind);
  }

  public static void closeLeavesADeafTaskBehind(ConfigurableApplicationContext context)
      throws InterruptedException {
    PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
    Semaphore started = new Semaphore(0);
    Semaphore release = new Semaphore(0);
    orders.execute(
        () -> {
          started.release();
          release.acquireUninterruptibly();
        });
    started.acquire();
    try {
      CompletableFuture<?> closed =
          CompletableFuture.runAsync(context::close, new SimpleAsyncTaskExecutor());
      assertThat(closed).succeedsWithin(Duration.ofSeconds(60));
      assertThat(orders.isTerminated()).isFalse();
    } finally {
      release.release();
    }
  }

  static class OnAnyExecutor {
    @Bean
    Poller poller(Executor any) {
      return new Poller(any);
    }
  }

  @Test
  void userOfTheForwardingExecutorStopsFirst() {
    pollerStopsFirst(runner(), OnAnyExecutor.class);
    pollerStopsFirst(
        app.withPropertyValues("pool.executors.mail.core-size=1", "pool.primary=orders"),
        OnAnyExecutor.class);
  }
}
