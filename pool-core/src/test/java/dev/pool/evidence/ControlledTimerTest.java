package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.DropReason;
import dev.pool.PoolStats;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.internal.timer.Reminder;
import dev.pool.internal.timer.TimeSource;
import dev.pool.internal.timer.Timer;
import java.util.ArrayList;
import java.util.List;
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
    volatile boolean withdrawn;

    @Override
    public boolean isWithdrawn() {
      return withdrawn;
    }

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

  /** On manual time, all threads share one inbox. */
  @Test
  void alarmWithdrawnAsTheNextArrivesLeavesOnlyThatOne() throws Exception {
    Schedule.explore(
        schedule -> {
          Timer<Reminder> timer =
              new Timer<>(new TimeSource.Manual(), schedule.workers(), Reminder::ring);
          Bell first = new Bell();
          Bell next = new Bell();
          first.setAt(timer, 1);
          schedule.race(
              () -> {
                first.withdrawn = true;
                assertThat(timer.inboxes.withdraw(first)).isTrue();
              },
              () -> {
                next.setAt(timer, 1);
                assertThat(timer.inboxes.withdrawnCount()).isLessThanOrEqualTo(1);
              });
          assertThat(timer.snapshot()).containsExactly(next);
          assertThat(timer.inboxes.withdrawnCount()).isOne();
        });
  }

  @Test
  void alarmSetAsTheInboxesAreEmptiedIsFoundWhenDue() throws Exception {
    Schedule.explore(
        schedule -> {
          Timer<Reminder> timer =
              new Timer<>(new TimeSource.Manual(), schedule.workers(), Reminder::ring);
          Bell due = new Bell();
          schedule.race(timer::size, () -> due.setAt(timer, 0));
          timer.handOverAll();
          assertThat(due.rung.getCount()).isZero();
        });
  }

  @Test
  void timerWithNoDelayDuringShutdownNowEndsOrIsRefused() throws Exception {
    Schedule.explore(
        schedule -> {
          ScheduledThreadPool pool = scheduler(schedule, 1);
          List<Future<?>> accepted = new ArrayList<>();
          schedule.race(
              () -> {
                try {
                  accepted.add(pool.schedule(() -> {}, 0, DAYS));
                } catch (RejectedExecutionException refused) {
                  assertThat(pool.isShutdown()).isTrue();
                }
              },
              pool::shutdownNow);
          assertThat(pool.awaitTermination(1, DAYS)).isTrue();
          assertThat(accepted).allMatch(Future::isDone);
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
