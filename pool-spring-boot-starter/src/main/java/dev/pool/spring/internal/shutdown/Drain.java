package dev.pool.spring.internal.shutdown;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.FrameworkAccess;
import dev.pool.PoolStats;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.ManagedPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One wait for the work of all pools, under one deadline. */
final class Drain {
  private static final Log log = LogFactory.getLog(Drain.class);

  /** How long interrupted tasks get to roll back before their resources close. */
  private static final Duration UNWIND_TIME = Duration.ofSeconds(1);

  private final Collection<ManagedPool> managed;
  private final List<ThreadPool> pools;
  private final Duration timeout;
  private final Supplier<Duration> timeLeft;

  Drain(Collection<ManagedPool> managed, Duration timeout) {
    this.managed = managed;
    this.pools = managed.stream().map(ManagedPool::getIfBuilt).filter(Objects::nonNull).toList();
    this.timeout = timeout;
    this.timeLeft = countdown(timeout);
  }

  OwedTimers timersDueInTime() {
    return OwedTimers.dueWithin(timeLeft.get(), pools);
  }

  /**
   * Waits for these timers and for all tasks. The pools stay open and their timers keep working, so
   * a task can hand work to another pool, or wait for a retry.
   */
  boolean finish(OwedTimers timers) {
    try {
      // The timers first, since the last of them may leave tasks behind.
      timers.await(timeLeft);
      return new PoolGroup(pools).awaitIdle(timeLeft);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Finishes what it can in time, drops the rest and terminates the pools. */
  void closePools(OwedTimers timers) {
    boolean finished = finish(timers);
    if (finished) {
      managed.forEach(ManagedPool::markDrained);
    }
    // All refuse first, or an interrupted task could hand its work to a pool that is still open.
    pools.forEach(ThreadPool::shutdown);
    // A task may have got in between the idle moment and the line above.
    boolean idle = finished && finish(OwedTimers.NONE);
    sparingThisThread(this::dropTheRest);
    awaitTermination(countdown(UNWIND_TIME));
    // A task that closes the context keeps its own pool from terminating, and is left to return.
    sparingThisThread(
        () ->
            pools.stream()
                .filter(pool -> !(idle && FrameworkAccess.ownsCurrentThread(pool)))
                .forEach(ThreadPool::cancelRunning));
    managed.forEach(ManagedPool::markDrained);
  }

  /** This thread may be a worker, and must not go on to destroy the beans interrupted. */
  private static void sparingThisThread(Runnable interruptWorkers) {
    boolean wasInterrupted = Thread.currentThread().isInterrupted();
    interruptWorkers.run();
    if (!wasInterrupted) {
      Thread.interrupted();
    }
  }

  private void dropTheRest() {
    List<String> timers = new ArrayList<>();
    for (ThreadPool pool : pools) {
      PoolStats before = pool.stats();
      int running = before.activeCount() - (FrameworkAccess.ownsCurrentThread(pool) ? 1 : 0);
      int dropped = abandon(pool);
      if (running > 0 || dropped > before.timerCount()) {
        log.warn(
            "Pool '%s' did not finish within pool.shutdown-timeout (%d ms): dropped %d waiting tasks and interrupted %d running."
                .formatted(pool.name(), MILLISECONDS.convert(timeout), dropped, running));
      } else if (dropped > 0) {
        timers.add("%d of pool '%s'".formatted(dropped, pool.name()));
      }
    }
    if (!timers.isEmpty()) {
      log.warn(
          "Shutdown dropped timers: %s. It waits only for those that were set before it began and are due within pool.shutdown-timeout (%d ms)."
              .formatted(String.join(", ", timers), MILLISECONDS.convert(timeout)));
    }
  }

  /** Stops a pool, and returns how many tasks and timers will never run. */
  private static int abandon(ThreadPool pool) {
    List<Runnable> waiting = pool.shutdownNow();
    for (Runnable task : waiting) {
      // Nobody will run these, so release whoever waits for a task that is itself a future.
      if (task instanceof Future<?> future) {
        future.cancel(false);
      }
    }
    return waiting.size();
  }

  private void awaitTermination(Supplier<Duration> left) {
    try {
      for (ThreadPool pool : pools) {
        if (!FrameworkAccess.ownsCurrentThread(pool)) {
          pool.awaitTermination(NANOSECONDS.convert(left.get()), NANOSECONDS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Supplier<Duration> countdown(Duration time) {
    long start = System.nanoTime();
    return () -> {
      Duration left = time.minusNanos(System.nanoTime() - start);
      return left.isNegative() ? Duration.ZERO : left;
    };
  }
}
