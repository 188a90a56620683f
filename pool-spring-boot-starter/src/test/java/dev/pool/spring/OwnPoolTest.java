package dev.pool.spring;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.ManualClock;
import dev.pool.Pools;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.Apps.Alarm;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.support.CronTrigger;

/** The beans' classes around a pool that the user has built. */
@Timeout(120)
class OwnPoolTest {
  @Test
  void executorNeedsNoContext() throws Exception {
    ThreadPool pool = Pools.single("orders");
    PoolExecutor orders = PoolExecutor.of(pool);
    assertThat(orders.name()).isEqualTo("orders");
    assertThat(orders.forKey(1).submit(Apps::threadName).get()).isEqualTo("orders-1");

    orders.close();

    assertThat(pool.isTerminated()).isTrue();
    assertThatThrownBy(() -> orders.execute(() -> {})).isInstanceOf(TaskRejectedException.class);
  }

  @Test
  void schedulerFollowsItsManualClockAndReportsEachFailedRun() throws InterruptedException {
    ManualClock clock = new ManualClock(Instant.parse("2030-01-01T00:00:00Z"), UTC);
    Alarm alarm = new Alarm();
    try (ScheduledThreadPool pool =
        ThreadPool.builder("ticks").clock(clock).uncaughtExceptionHandler(alarm).buildScheduled()) {
      PoolScheduler ticks = PoolScheduler.of(pool);
      ticks.schedule(
          () -> {
            throw new IllegalStateException(ticks.getClock().instant().toString());
          },
          new CronTrigger("0 0 3 * * *"));

      clock.advance(Duration.ofDays(2));

      assertThat(alarm.heard)
          .extracting(heard -> heard.failure().getMessage())
          .containsExactly("2030-01-01T03:00:00Z", "2030-01-02T03:00:00Z");
    }
  }

  @Test
  void closingThePoolEndsItsTriggers() {
    Future<?> yearly;
    try (ScheduledThreadPool pool = Pools.scheduled("ticks", 1)) {
      yearly = PoolScheduler.of(pool).schedule(() -> {}, new CronTrigger("@yearly"));
    }
    assertThat(yearly).isCancelled();
  }

  @Test
  void asABeanItIsClosedWithItsContext() {
    ThreadPool pool = Pools.single("own");
    Apps.runner()
        .withBean(PoolExecutor.class, () -> PoolExecutor.of(pool))
        .run(context -> assertThat(pool.isShutdown()).isFalse());
    assertThat(pool.isTerminated()).isTrue();
  }
}
