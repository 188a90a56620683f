package dev.pool;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A pool that also runs tasks after a delay or periodically: never early, in due order, and never
 * two runs of one periodic task at once. A periodic task that throws is reported at once and does
 * not run again. {@link #shutdown} stops periodic tasks and still runs pending one-shot timers.
 */
public final class ScheduledThreadPool extends ThreadPool implements ScheduledExecutorService {
  ScheduledThreadPool(PoolBuilder builder) {
    super(builder, true);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return engine.schedule(requireNonNull(task, "task"), unit.toNanos(delay));
  }

  @Override
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(
      Callable<V> task, long delay, TimeUnit unit) {
    return engine.schedule(requireNonNull(task, "task"), unit.toNanos(delay));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return repeat(task, unit.toNanos(initialDelay), positive("period", period, unit), true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return repeat(task, unit.toNanos(initialDelay), positive("delay", delay, unit), false);
  }

  /**
   * Lets a running one-shot timer set the next link of a chain, as a cron schedule does. It takes
   * back the place that the running timer gave up, even if the scheduler has filled meanwhile. So
   * the capacity may be exceeded by one timer per thread. On any other thread, and for a second
   * call in one run, this is {@link #schedule(Runnable, long, TimeUnit)}.
   */
  public ScheduledFuture<?> scheduleSuccessor(Runnable task, long delay, TimeUnit unit) {
    return engine.scheduleSuccessor(requireNonNull(task, "task"), unit.toNanos(delay));
  }

  /**
   * Cancels every periodic task and every timer that is not yet due. Running tasks finish, and the
   * pool stays open.
   */
  public void cancelTimers() {
    engine.cancelTimers();
  }

  /** Stops every periodic task as a shutdown does, while the pool stays open. */
  public void stopPeriodicTasks() {
    engine.stopPeriodicTasks();
  }

  /** Returns the timers that have not yet been handed to the workers, in no order. */
  public List<ScheduledFuture<?>> pendingTimers() {
    return engine.pendingTimers();
  }

  private ScheduledFuture<?> repeat(Runnable task, long delay, long period, boolean fixedRate) {
    return engine.schedulePeriodic(requireNonNull(task, "task"), delay, period, fixedRate);
  }

  private static long positive(String name, long time, TimeUnit unit) {
    if (time <= 0) {
      throw new IllegalArgumentException(name + " must be above zero, but is " + time + ".");
    }
    return unit.toNanos(time);
  }
}
