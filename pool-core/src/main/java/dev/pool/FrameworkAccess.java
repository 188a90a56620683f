package dev.pool;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.base.Failures;
import dev.pool.internal.monitor.Gauges;
import dev.pool.internal.monitor.Rest;
import dev.pool.internal.sync.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  /**
   * Says that the running task is about to throw a failure that the user's code has heard of. It is
   * counted and goes to a handler as ever, but where there is no handler it is not logged.
   */
  public static void skipLog(Throwable failure) {
    Failures.skipLog(failure);
  }

  /** Lets {@code witness} hear each failure that is reported from now on, before the handler. */
  public static void onReport(ThreadPool pool, Consumer<Throwable> witness) {
    pool.engine.failures.witness(requireNonNull(witness, "witness"));
  }

  /** Adds a listener, which hears of the tasks that are given to the pool after this call. */
  public static void addListener(ThreadPool pool, PoolListener listener) {
    pool.engine.listeners.add(requireNonNull(listener, "listener"));
  }

  /**
   * Returns the failures of futures that nobody has read so far, without waiting until the futures
   * are collected. The handler will not hear of them.
   */
  public static List<Throwable> takeUnreadFailures(ThreadPool pool) {
    return pool.engine.unread.takeAll();
  }

  /** Returns the pool's counts and the stacks of its busy threads, or "" if it is idle. */
  public static String stallReport(ThreadPool pool) {
    return pool.engine.gauges.describeWork(pool.name());
  }

  /** As {@link ThreadPool#awaitIdle}, for a moment at which all these pools are idle. */
  public static boolean awaitIdle(Collection<? extends ThreadPool> pools, Duration timeout)
      throws InterruptedException {
    return Rest.await(pools.stream().map(FrameworkAccess::gaugesOf).toList(), Clock.nanos(timeout));
  }

  private static Gauges gaugesOf(ThreadPool pool) {
    return pool.engine.gauges;
  }

  /** Returns the clock that the pool was built with, if any. */
  public static @Nullable ManualClock clockOf(ThreadPool pool) {
    return pool.clock;
  }

  /**
   * As {@link ManualClock#advance}, but {@code settle} does the waiting, at least once. What it
   * throws ends the advance at that instant.
   */
  public static void advance(ManualClock clock, Duration time, Runnable settle)
      throws InterruptedException {
    clock.timeline.advance(time, settle::run);
  }

  /** Changes what the clock shows, also backwards, and the delay of no timer. */
  public static void setInstant(ManualClock clock, Instant instant) {
    clock.timeline.setInstant(instant);
  }
}
