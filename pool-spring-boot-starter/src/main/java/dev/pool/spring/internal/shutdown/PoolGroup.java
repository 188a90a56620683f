package dev.pool.spring.internal.shutdown;

import dev.pool.PoolStats;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;

/** Pools that may hand work to each other, and so are idle only if all are at the same moment. */
record PoolGroup(Collection<ThreadPool> pools) {
  /**
   * Waits for a moment when no task runs or waits. Timers that are not yet due do not count. Unlike
   * {@code FrameworkAccess.awaitIdle} it waits for no notifier, whose handler may be what closes
   * the context.
   */
  boolean awaitIdle(Supplier<Duration> timeLeft) throws InterruptedException {
    do {
      long before = completed();
      for (ThreadPool pool : pools) {
        if (!pool.awaitIdle(timeLeft.get())) {
          return false;
        }
      }
      // One pass is not enough:
      //   we:     find pool A idle
      //   pool B: hands a task to A and finishes
      //   we:     find pool B idle
      // Such a hand-over shows as a task that ended during the pass.
      if (completed() == before) {
        return true;
      }
    } while (!timeLeft.get().isZero());
    return false;
  }

  /** Whether there is nothing to do now or later. */
  boolean isFinished() throws InterruptedException {
    // Timers are counted on both sides, as one may fall due, or be set by a task, in between.
    long before = completed();
    return !hasTimers() && awaitIdle(() -> Duration.ZERO) && !hasTimers() && completed() == before;
  }

  private boolean hasTimers() {
    return pools.stream().anyMatch(PoolGroup::hasTimers);
  }

  /** A timer on its way to the queue is counted in neither, but still holds its place. */
  private static boolean hasTimers(ThreadPool pool) {
    PoolStats stats = pool.stats();
    return stats.timerCount() > 0 || stats.queueRemaining() < pool.settings().queueCapacity();
  }

  private long completed() {
    return pools.stream().mapToLong(pool -> pool.stats().completedCount()).sum();
  }
}
