package dev.pool.spring.test;

import dev.pool.FrameworkAccess;
import dev.pool.ManualClock;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.Supervisor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingAwareRunnable;

/** Gives the pools their clock, and records their failures and the application's own timers. */
final class TestSupervisor implements Supervisor {
  private final ManualClock clock = new ManualClock();
  private final List<ThreadPool> pools = new CopyOnWriteArrayList<>();
  private final Queue<Failure> reported = new ConcurrentLinkedQueue<>();
  private final List<StandingTimer> standing = new CopyOnWriteArrayList<>();
  private volatile boolean startingUp = true;

  /** One that was reported has been to the pool's handler or the log. */
  record Failure(String pool, Throwable cause, boolean reported) {}

  @Override
  public ManualClock clock() {
    return clock;
  }

  @Override
  public void built(ThreadPool pool) {
    FrameworkAccess.onReport(pool, cause -> reported.add(new Failure(pool.name(), cause, true)));
    pools.add(pool);
  }

  /** Returns the pools that have been built; the others have no tasks. */
  List<ThreadPool> pools() {
    return pools;
  }

  /** Returns, once, each failure that went to a handler or is still in an unread future. */
  List<Failure> takeFailures() {
    List<Failure> unread = new ArrayList<>();
    for (ThreadPool pool : pools) {
      FrameworkAccess.takeUnreadFailures(pool)
          .forEach(cause -> unread.add(new Failure(pool.name(), cause, false)));
    }
    List<Failure> all = new ArrayList<>();
    for (Failure next = reported.poll(); next != null; next = reported.poll()) {
      all.add(next);
    }
    all.addAll(unread);
    return all;
  }

  @Override
  public @Nullable ScheduledFuture<?> setTimer(
      Object task, Supplier<? extends @Nullable ScheduledFuture<?>> setting) {
    ScheduledFuture<?> timer = setting.get();
    // A lazy bean's Scheduled method may begin during a test. A future cannot run twice.
    boolean belongsToApplication = startingUp || task instanceof SchedulingAwareRunnable;
    if (timer == null || !belongsToApplication || task instanceof Future) {
      return timer;
    }
    StandingTimer kept = new StandingTimer(timer, setting);
    standing.add(kept);
    return kept;
  }

  /** Timers that are set from now on belong to a test. */
  void endStartUp() {
    startingUp = false;
  }

  /** Returns the timers that each test is to find, in the order in which they were set. */
  List<StandingTimer> standingTimers() {
    return standing;
  }
}
