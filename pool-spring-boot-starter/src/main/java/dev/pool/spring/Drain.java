package dev.pool.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import java.time.Duration;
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

  /** Waits for the tasks with all pools open, so that a task can hand work to another pool. */
  boolean finishTasks() {
    try {
      return new PoolGroup(pools).awaitIdle(timeLeft);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Finishes what it can in time, cancels the rest and terminates the pools. */
  void closePools() {
    cancelTimers();
    boolean finished = finishTasks();
    if (finished) {
      managed.forEach(ManagedPool::markDrained);
      pools.forEach(ThreadPool::shutdown);
      cancelTimers(); // Those that the last tasks have set.
      awaitTermination(timeLeft);
    }
    // All refuse first, or an interrupted task could hand its work to a pool that is still open.
    pools.forEach(ThreadPool::shutdown);
    // A task that closes the context keeps its own pool from terminating, and is left to return.
    List<ThreadPool> rest =
        pools.stream().filter(pool -> !(finished && pool.ownsCurrentThread())).toList();
    sparingThisThread(() -> rest.forEach(this::abandon));
    managed.forEach(ManagedPool::cancelTriggers);
    awaitTermination(countdown(UNWIND_TIME));
    sparingThisThread(() -> rest.forEach(ThreadPool::cancelRunning));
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

  private void cancelTimers() {
    managed.forEach(ManagedPool::cancelTriggers);
    for (ThreadPool pool : pools) {
      if (pool instanceof ScheduledThreadPool scheduler) {
        scheduler.cancelTimers();
      }
    }
  }

  private void abandon(ThreadPool pool) {
    int running = pool.stats().activeCount();
    List<Runnable> waiting = pool.shutdownNow();
    for (Runnable task : waiting) {
      // Nobody will run these, so release whoever waits for a task that is itself a future.
      if (task instanceof Future<?> future) {
        future.cancel(false);
      }
    }
    if (running > 0 || !waiting.isEmpty()) {
      log.warn(
          "Pool '%s' did not finish within pool.shutdown-timeout (%d ms): dropped %d waiting tasks and interrupted %d running."
              .formatted(pool.name(), MILLISECONDS.convert(timeout), waiting.size(), running));
    }
  }

  private void awaitTermination(Supplier<Duration> left) {
    try {
      for (ThreadPool pool : pools) {
        if (!pool.ownsCurrentThread()) {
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
