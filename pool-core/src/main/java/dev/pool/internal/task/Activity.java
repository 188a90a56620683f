package dev.pool.internal.task;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** What one worker is doing, for other threads to see. Only that worker writes it. */
public class Activity {
  private static final AtomicLongFieldUpdater<Activity> PHASE =
      AtomicLongFieldUpdater.newUpdater(Activity.class, "phase");
  private static final AtomicLongFieldUpdater<Activity> COMPLETED =
      AtomicLongFieldUpdater.newUpdater(Activity.class, "completed");
  private static final AtomicReferenceFieldUpdater<Activity, @Nullable Object> JOB =
      AtomicReferenceFieldUpdater.newUpdater(Activity.class, Object.class, "job");

  // The two counters are written for every task, so they lie a cache line away from other objects.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;

  private volatile long phase;
  private volatile long completed;
  private volatile @Nullable Object job;
  private long passedOnIn = -1;

  /** No other live worker of the pool has it. */
  public final int number;

  protected Activity(int number) {
    this.number = number;
  }

  /** Grows by one as each task starts and ends: odd means running. */
  public final long phase() {
    return phase;
  }

  public static boolean isRunning(long phase) {
    return (phase & 1) == 1;
  }

  public final void becomeBusy() {
    PHASE.lazySet(this, phase | 1);
  }

  /** Says that the task's body has returned. */
  final void becomeFree() {
    PHASE.lazySet(this, (phase + 1) & ~1L);
  }

  /** Returns the job that it runs now; a bare runnable is none. */
  public final @Nullable Job<?> job() {
    return (Job<?>) job;
  }

  final void job(@Nullable Job<?> running) {
    JOB.lazySet(this, running);
  }

  /** True once in each run of a one-shot timer: a successor may have the place that it gave up. */
  public final boolean passPlaceOn() {
    boolean may = job instanceof OneShotJob && passedOnIn != phase;
    passedOnIn = phase;
    return may;
  }

  final void countCompleted() {
    COMPLETED.lazySet(this, completed + 1);
  }

  public final long completed() {
    return completed;
  }
}
