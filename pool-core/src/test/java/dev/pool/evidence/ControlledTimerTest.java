package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.DropReason;
import dev.pool.PoolStats;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.Timer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The races of timers, with one thread frozen before each of its steps in turn. */
@ExtendWith(Stepping.class)
@Timeout(value = 10, unit = MINUTES)
class ControlledTimerTest {
  private static ScheduledThreadPool scheduler(Schedule schedule, int capacity) {
    return schedule.buildScheduled(
        ThreadPool.builder("race").coreSize(1).prestart(true).queueCapacity(capacity));
  }

  private static final class Bell extends Reminder {
    final CountDownLatch rung = new CountDownLatch(1);

    @Override
    public void ring() {
      rung.countDown();
    }
  }

  @Test
  void alarmSetAsTheTimerThreadGoesToSleepRings() throws Exception {
    Schedule.explore(
        schedule -> {
          Timer<Reminder> timer = new Timer<>(schedule.workers(), Reminder::ring);
          new Bell().set(timer, DAYS.toNanos(2));
          Bell near = new Bell();
          schedule.race(() -> new Bell().set(timer, DAYS.toNanos(1)), () -> near.set(timer, 0));
          assertThat(near.rung.await(1, DAYS)).isTrue();
          timer.close();
        });
  }

  @Test
  void timerCancelledOnItsWayIntoTheWheelIsGoneAndCountedOnce() throws Exception {
    cancelLeavesNothing(pool -> pool.schedule(() -> {}, 1, DAYS));
    cancelLeavesNothing(pool -> pool.scheduleAtFixedRate(() -> {}, 1, 1, DAYS));
  }

  private static void cancelLeavesNothing(Function<ScheduledThreadPool, Future<?>> set)
      throws Exception {
    Schedule.explore(
        schedule -> {
          ScheduledThreadPool pool = scheduler(schedule, 1);
          Future<?> timer = set.apply(pool);
          schedule.race(() -> timer.cancel(false), pool::stats);
          PoolStats stats = pool.stats();
          assertThat(stats.timerCount()).isZero();
          assertThat(stats.queueRemaining()).isOne();
          assertThat(stats.droppedCount(DropReason.CANCELLED)).isOne();
        });
  }

  @Test
  void placeOfACancelledTimerGoesToExactlyOneOfTwoCallers() throws Exception {
    Schedule.explore(
        schedule -> {
          ScheduledThreadPool pool = scheduler(schedule, 2);
          pool.schedule(() -> {}, 1, DAYS);
          AtomicInteger accepted = new AtomicInteger();
          schedule.race(
              () -> cancelOneAndSetAnother(pool, accepted), () -> tryToSchedule(pool, accepted));
          assertThat(accepted).hasValue(1);
          pool.cancelTimers();
        });
  }

  /** Counts the timers that stay accepted. */
  private static void cancelOneAndSetAnother(ScheduledThreadPool pool, AtomicInteger accepted) {
    Future<?> first = tryToSchedule(pool, accepted);
    if (first != null && first.cancel(false)) {
      accepted.decrementAndGet();
      tryToSchedule(pool, accepted);
    }
  }

  private static Future<?> tryToSchedule(ScheduledThreadPool pool, AtomicInteger accepted) {
    try {
      Future<?> timer = pool.schedule(() -> {}, 2, DAYS);
      accepted.incrementAndGet();
      return timer;
    } catch (RejectedExecutionException refused) {
      return null;
    }
  }

  @Test
  void timerInAKeptPlaceDuringShutdownNowIsReturnedOrRefused() throws Exception {
    Schedule.explore(
        schedule -> {
          ScheduledThreadPool pool = scheduler(schedule, 2);
          pool.schedule(() -> {}, 1, DAYS);
          AtomicInteger accepted = new AtomicInteger(1);
          AtomicInteger returned = new AtomicInteger();
          schedule.race(
              () -> cancelOneAndSetAnother(pool, accepted),
              () -> returned.set(pool.shutdownNow().size()));
          assertThat(returned).hasValue(accepted.get());
        });
  }
}
