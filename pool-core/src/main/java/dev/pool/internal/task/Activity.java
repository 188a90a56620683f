package dev.pool.internal.task;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one worker is doing, for other threads to see. Only that worker writes it. */
public abstract class Activity implements Family.Holder {
  private static final AtomicLongFieldUpdater<Activity> PHASE =
      AtomicLongFieldUpdater.newUpdater(Activity.class, "phase");
  private static final AtomicLongFieldUpdater<Activity> COMPLETED =
      AtomicLongFieldUpdater.newUpdater(Activity.class, "completed");
  private static final AtomicReferenceFieldUpdater<Activity, @Nullable Object> JOB =
      AtomicReferenceFieldUpdater.newUpdater(Activity.class, Object.class, "job");

  private static final AtomicReferenceFieldUpdater<Activity, @Nullable Family> FAMILY =
      AtomicReferenceFieldUpdater.newUpdater(Activity.class, Family.class, "family");

  // The two counters are written for every task, so they lie a cache line away from other objects.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;

  private volatile long phase;
  private volatile long completed;
  private volatile @Nullable Object job;
  private volatile @Nullable Family family;
  private volatile @Nullable NestedWait nestedWait;

  /** The family of the nearest ancestor of its task, if that was running as the task began. */
  private @Nullable Family ancestor;

  private long passedOnIn = -1;

  static final long NO_END = -1;

  /** When its last task ended, if that was timed and the worker goes straight on to the next. */
  long lastEnd = NO_END;

  /** No other live worker of the pool has it. */
  public final int number;

  protected Activity(int number) {
    this.number = number;
  }

  /** Grows with each task: odd means running. It may stay odd from one bare task to the next. */
  public final long phase() {
    return phase;
  }

  public static boolean isRunning(long phase) {
    return (phase & 1) == 1;
  }

  public final void becomeBusy() {
    PHASE.lazySet(this, (phase + 1) | 1);
  }

  /** Says that the task's body has returned. */
  public final void becomeFree() {
    long running = phase;
    if (isRunning(running)) {
      phase = running + 1;
      changed();
    }
  }

  /** Called once others can see that it is free. */
  protected abstract void changed();

  /** Returns the job that it runs now. A bare task has none, or its key's leader stands for it. */
  public final @Nullable Job<?> job() {
    return (Job<?>) job;
  }

  public final void job(@Nullable Job<?> running) {
    JOB.lazySet(this, running);
  }

  /** True once in each run of a one-shot timer: a successor may have the place that it gave up. */
  public final boolean passPlaceOn() {
    boolean may = job instanceof OneShotJob && passedOnIn != phase;
    passedOnIn = phase;
    return may;
  }

  public final @Nullable NestedWait nestedWait() {
    return nestedWait;
  }

  public final void nestedWait(@Nullable NestedWait wait) {
    nestedWait = wait;
  }

  /** Returns what its task has queued, if anything. */
  @Override
  public final @Nullable Family family() {
    return family;
  }

  /** Returns a family for its task, which nobody sees until it is {@link #publish published}. */
  public final Family newFamily() {
    return new Family(ancestor);
  }

  @Override
  public final void publish(Family own) {
    FAMILY.lazySet(this, own);
  }

  final void descendFrom(@Nullable Family parents) {
    Family running = Family.nearestRunning(parents);
    if (running != null) {
      ancestor = running;
    }
  }

  public final boolean hasRelatives() {
    return family() != null || ancestor != null;
  }

  /** Returns whether an ancestor has inherited the children. */
  public final boolean endFamily(Predicate<Runnable> mayWait) {
    Family own = family();
    FAMILY.lazySet(this, null);
    ancestor = null;
    return own != null && own.end(mayWait);
  }

  /** Says that time may pass before its next task, which must then read the clock itself. */
  public final void forgetLastEnd() {
    lastEnd = NO_END;
  }

  final void countCompleted() {
    COMPLETED.lazySet(this, completed + 1);
  }

  public final long completed() {
    return completed;
  }
}
