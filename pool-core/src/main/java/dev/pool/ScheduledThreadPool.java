package dev.pool;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.schedule.Scheduler;
import dev.pool.internal.task.OneShotJob;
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
  private final Scheduler scheduler;

  ScheduledThreadPool(Draft draft) {
    super(draft, true);
    scheduler = requireNonNull(engine.scheduler);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    long nanos = unit.toNanos(delay);
    return scheduler.schedule(new OneShotJob<@Nullable Void>(task, scheduler.dueIn(nanos)), nanos);
  }

  @Override
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(
      Callable<V> task, long delay, TimeUnit unit) {
    long nanos = unit.toNanos(delay);
    return scheduler.schedule(new OneShotJob<>(task, scheduler.dueIn(nanos)), nanos);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return scheduler.repeat(
        task, unit.toNanos(initialDelay), positive("period", period, unit), true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return scheduler.repeat(
        task, unit.toNanos(initialDelay), positive("delay", delay, unit), false);
  }

  /**
   * Lets a running one-shot timer set the next link of a chain, as a cron schedule does. It takes
   * back the place that the running timer gave up, even if the scheduler has filled meanwhile. So
   * the capacity may be exceeded by one timer per thread. On any other thread, and for a second
   * call in one run, this is {@link #schedule(Runnable, long, TimeUnit)}.
   */
  public ScheduledFuture<?> scheduleSuccessor(Runnable task, long delay, TimeUnit unit) {
    long nanos = unit.toNanos(delay);
    return scheduler.scheduleSuccessor(
        new OneShotJob<@Nullable Void>(task, scheduler.dueIn(nanos)), nanos);
  }

  /**
   * Cancels every periodic task and every timer that is not yet due. A timer whose task is a {@code
   * Future} has that cancelled too. Running tasks finish, and the pool stays open.
   */
  public void cancelTimers() {
    scheduler.cancelTimers();
  }

  /** On a {@link ManualClock}, it cancels the pending timers, whose time would never come. */
  @Override
  public void close() {
    if (clock != null) {
      shutdown();
      cancelTimers();
    }
    super.close();
  }

  private static long positive(String name, long time, TimeUnit unit) {
    if (time <= 0) {
      throw new IllegalArgumentException(name + " must be above zero, but is " + time + ".");
    }
    return unit.toNanos(time);
  }
}
