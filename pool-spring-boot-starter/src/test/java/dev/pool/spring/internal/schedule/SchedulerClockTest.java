package dev.pool.spring.internal.schedule;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.PoolScheduler;
import dev.pool.spring.Side;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

/** The wall clock here stands still unless a test sets it. */
@Timeout(120)
class SchedulerClockTest {
  private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

  private final AtomicReference<Instant> now = new AtomicReference<>(NOON);
  private final Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);

  private void step(Duration by) {
    now.updateAndGet(time -> time.plus(by));
  }

  @ParameterizedTest
  @EnumSource
  void startTimesAndTriggersAreReadOnTheGivenClock(Side side) {
    side.app()
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context, clock);
              ScheduledFuture<?> once = ticks.schedule(() -> {}, NOON.plus(Duration.ofHours(60)));
              ScheduledFuture<?> cron = ticks.schedule(() -> {}, new CronTrigger("0 0 0 5 1 *"));
              assertThat(once.getDelay(DAYS)).isEqualTo(2);
              assertThat(cron.getDelay(DAYS)).isEqualTo(3);
            });
  }

  @ParameterizedTest
  @EnumSource
  void fixedRateDoesNotCatchUpWithAStepForward(Side side) {
    side.app()
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context, clock);
              AtomicInteger runs = new AtomicInteger();
              Runnable task =
                  () -> {
                    if (runs.incrementAndGet() == 1) {
                      step(Duration.ofDays(100));
                    }
                  };
              ScheduledFuture<?> beat = ticks.scheduleAtFixedRate(task, Duration.ofHours(36));
              await().atMost(60, SECONDS).until(() -> beat.getDelay(DAYS) == 1);
              assertThat(runs).hasValue(1);
            });
  }

  @ParameterizedTest
  @EnumSource
  void periodsGoOnAfterAStepBack(Side side) {
    side.app()
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context, clock);
              Duration period = Duration.ofMillis(5);
              CountDownLatch rate = new CountDownLatch(5);
              CountDownLatch delay = new CountDownLatch(5);
              CountDownLatch trigger = new CountDownLatch(5);
              // First: Spring reads the clock twice here, and a step in between would be a delay.
              ticks.schedule(steppingBack(trigger), new PeriodicTrigger(period));
              ticks.scheduleAtFixedRate(steppingBack(rate), period);
              ticks.scheduleWithFixedDelay(steppingBack(delay), period);
              assertThat(rate.await(60, SECONDS)).isTrue();
              assertThat(delay.await(60, SECONDS)).isTrue();
              assertThat(trigger.await(60, SECONDS)).isTrue();
            });
  }

  private Runnable steppingBack(CountDownLatch runs) {
    return () -> {
      step(Duration.ofHours(-1));
      runs.countDown();
    };
  }

  @ParameterizedTest
  @EnumSource
  void cronDoesNotCatchUpWithAStepForward(Side side) {
    dailyCronRunsOnceAcross(Duration.ofDays(100), side);
  }

  @ParameterizedTest
  @EnumSource
  void cronDoesNotRunAgainAfterAStepBack(Side side) {
    dailyCronRunsOnceAcross(Duration.ofHours(-1), side);
  }

  private void dailyCronRunsOnceAcross(Duration by, Side side) {
    side.app()
        .run(
            context -> {
              AtomicInteger runs = new AtomicInteger();
              CompletableFuture<Instant> noon = new CompletableFuture<>();
              Runnable task =
                  () -> {
                    now.set(noon.join().plus(by));
                    runs.incrementAndGet();
                  };
              step(Duration.ofMillis(-10));
              ScheduledFuture<?> cron =
                  Side.ticks(context, clock).schedule(task, new CronTrigger("0 0 12 * * *"));
              now.set(NOON);
              noon.complete(NOON);
              await().atMost(60, SECONDS).until(() -> cron.getDelay(HOURS) >= 23);
              assertThat(runs).hasValue(1);
            });
  }

  /** Spring's scheduler fires early here. */
  @Test
  void cronWhoseTimerFiresEarlyWaitsForTheWallClock() {
    Side.POOL
        .app()
        .run(
            context -> {
              PoolScheduler ticks = (PoolScheduler) Side.ticks(context, clock);
              BlockingQueue<Instant> runs = new LinkedBlockingQueue<>();
              step(Duration.ofMillis(-10));
              ticks.schedule(() -> runs.add(clock.instant()), new CronTrigger("0 0 12 * * *"));
              step(Duration.ofMillis(-20));
              await()
                  .atMost(60, SECONDS)
                  .until(() -> ticks.stats().completedCount() > 1 || !runs.isEmpty());
              assertThat(runs).isEmpty();

              now.set(NOON);
              assertThat(runs.take()).isEqualTo(NOON);
            });
  }
}
