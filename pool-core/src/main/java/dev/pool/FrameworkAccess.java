package dev.pool;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.ScheduledFuture;

/**
 * What a framework needs to manage pools for its users, as the Spring Boot starter does.
 * Applications have no use for it, and it may change in any release.
 */
public final class FrameworkAccess {
  private FrameworkAccess() {}

  /**
   * Checks a builder's settings and returns them, without making a pool.
   *
   * @throws InvalidSettingsException if building would
   */
  public static PoolSettings check(PoolBuilder builder, boolean scheduler) {
    return SettingsResolver.resolve(builder.draft, scheduler);
  }

  /**
   * Gives {@code target} a builder's live settings, except who hears the times. What the builder
   * leaves unset goes back to its default.
   */
  public static void adopt(LiveSettings target, PoolBuilder builder) {
    PoolBuilder edited =
        target instanceof LiveChange change ? change.builder : (PoolBuilder) target;
    edited.draft.live = builder.draft.live.copy();
  }

  /** Counts a failure that was caught inside a task, and tells the handler of it on this thread. */
  public static void reportFailure(ThreadPool pool, Throwable failure) {
    requireNonNull(failure, "failure");
    pool.engine.failures.count();
    pool.engine.failures.report(failure);
  }

  /** Returns whether the pool cannot terminate before this thread has finished what it does. */
  public static boolean ownsCurrentThread(ThreadPool pool) {
    return pool.engine.ownsCurrentThread();
  }

  /** Stops every periodic task as a shutdown does, while the pool stays open. */
  public static void stopPeriodicTasks(ScheduledThreadPool pool) {
    requireNonNull(pool.engine.scheduler).stopPeriodic();
  }

  /** Returns the timers that have not yet been handed to the workers, in no order. */
  public static List<ScheduledFuture<?>> pendingTimers(ScheduledThreadPool pool) {
    return requireNonNull(pool.engine.scheduler).pending();
  }
}
