package dev.pool;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Extreme times saturate: nothing fires early, and nothing waits for ever by accident. */
class TimeOverflowTest extends PoolFixture {
  private static final Duration ENDLESS = ChronoUnit.FOREVER.getDuration();

  @ParameterizedTest
  @EnumSource(names = {"NANOSECONDS", "DAYS"})
  void longestWaitsLastUntilTheResult(TimeUnit unit) throws Exception {
    ThreadPool pool = start(1, 10);
    Gate busy = occupy(pool);
    long most = Long.MAX_VALUE;
    List<Caller<?>> waiters =
        List.of(
            blockedIn(() -> pool.submit(() -> 1).get(most, unit)),
            blockedIn(() -> pool.submitCompletable(() -> 1).get(most, unit)),
            blockedIn(() -> pool.invokeAll(List.of(() -> 1), most, unit).get(0).get()),
            blockedIn(() -> pool.invokeAny(List.of(() -> 1), most, unit)),
            blockedIn(() -> pool.awaitIdle(ENDLESS) ? 1 : 0),
            blockedIn(() -> pool.awaitTermination(most, unit) ? 1 : 0));
    eventually(() -> assertThat(pool.stats().queueSize()).isEqualTo(4));

    busy.open();
    pool.shutdown();

    for (Caller<?> waiter : waiters) {
      assertThat(waiter.result()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, -1, 0})
  void waitsOfNoTimeReturnAtOnce(long time) throws Exception {
    ThreadPool pool = start(1, 10);
    occupy(pool);

    assertThatThrownBy(() -> pool.submit(NOTHING).get(time, DAYS))
        .isInstanceOf(TimeoutException.class);
    assertThatThrownBy(() -> pool.submitCompletable(() -> 1).get(time, DAYS))
        .isInstanceOf(TimeoutException.class);
    assertThatThrownBy(() -> pool.invokeAny(List.of(() -> 1), time, DAYS))
        .isInstanceOf(TimeoutException.class);
    assertThat(pool.invokeAll(List.of(() -> 1), time, DAYS))
        .singleElement()
        .matches(Future::isCancelled);
    assertThat(pool.awaitTermination(time, DAYS)).isFalse();
    assertThat(pool.awaitIdle(Duration.ofSeconds(time))).isFalse();
  }

  @Test
  void endlessSettingsNeverFire() throws Exception {
    ThreadPool pool =
        start(
            builder(0, 1)
                .keepAlive(ENDLESS)
                .queueTimeout(ENDLESS)
                .runTimeout(ENDLESS)
                .stallAfter(ENDLESS)
                .rejectionPolicy(RejectionPolicy.block(ENDLESS)));
    Gate busy = occupy(pool);
    Future<?> waiting = pool.submit(NOTHING);
    Caller<Future<?>> submitter = blockedIn(() -> pool.submit(NOTHING));

    consistently(() -> assertThat(waiting).isNotDone());
    assertThat(pool.stats().stalled()).isFalse();
    busy.open();

    resultOf(submitter.result());
    assertThat(busy.wasInterrupted()).isFalse();
    consistently(() -> assertThat(busy.awaitArrival().isAlive()).isTrue());
  }

  @Test
  void farthestTimerNeitherFiresNorHoldsUpOthers() throws Exception {
    ScheduledThreadPool pool = startScheduler(1, 10);
    Gate busy = occupy(pool);
    ScheduledFuture<?> overdue = pool.schedule(note("overdue"), Long.MIN_VALUE, DAYS);
    ScheduledFuture<?> farthest = pool.schedule(note("farthest"), Long.MAX_VALUE, DAYS);
    ScheduledFuture<?> soon = pool.schedule(note("soon"), 1, MILLISECONDS);
    busy.open();

    resultOf(soon);

    assertThat(ran).containsExactly("overdue", "soon");
    assertThat(farthest.getDelay(DAYS)).isGreaterThan(365 * 50);
    assertThat(overdue.getDelay(NANOSECONDS)).isNotPositive();
    assertThat(overdue.compareTo(farthest)).isNegative();
    assertThat(farthest.compareTo(overdue)).isPositive();
  }

  @Test
  void longestPeriodRunsOnce() {
    ScheduledThreadPool pool = startScheduler(1, 10);
    pool.scheduleAtFixedRate(note("rate"), Long.MIN_VALUE, Long.MAX_VALUE, DAYS);
    pool.scheduleWithFixedDelay(note("delay"), 0, Long.MAX_VALUE, DAYS);
    consistently(() -> assertThat(ran).containsExactly("rate", "delay"));
  }
}
