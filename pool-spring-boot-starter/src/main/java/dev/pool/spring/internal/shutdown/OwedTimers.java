package dev.pool.spring.internal.shutdown;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.FrameworkAccess;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * The timers that a shutdown waits for: those that were set before it began and are due before its
 * deadline. A timer that is set later is not among them, so one that sets itself again and again
 * holds nothing up.
 */
record OwedTimers(List<Future<?>> timers) {
  static final OwedTimers NONE = new OwedTimers(List.of());

  private static final long LOOK_EVERY_MILLIS = 5;

  static OwedTimers dueWithin(Duration time, Collection<ThreadPool> pools) {
    long limit = NANOSECONDS.convert(time);
    List<Future<?>> timers = new ArrayList<>();
    for (ThreadPool pool : pools) {
      // Nobody moves a manual clock while the context closes.
      if (pool instanceof ScheduledThreadPool scheduler
          && !isItsOnlyThread(pool)
          && FrameworkAccess.clockOf(pool) == null) {
        FrameworkAccess.pendingTimers(scheduler).stream()
            .filter(timer -> timer.getDelay(NANOSECONDS) < limit)
            .forEach(timers::add);
      }
    }
    return new OwedTimers(timers);
  }

  /** A task that closes the context would wait in vain for timers that need its thread. */
  private static boolean isItsOnlyThread(ThreadPool pool) {
    return FrameworkAccess.ownsCurrentThread(pool) && pool.settings().maxSize() == 1;
  }

  /** Waits until each has run or was cancelled, or the time is up. */
  void await(Supplier<Duration> timeLeft) throws InterruptedException {
    for (Future<?> timer : timers) {
      // Not get(): that would read a failure, and the pool's handler would never hear of it.
      while (!timer.isDone() && !timeLeft.get().isZero()) {
        Thread.sleep(LOOK_EVERY_MILLIS);
      }
    }
  }
}
