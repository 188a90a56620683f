package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;

import dev.pool.DropReason;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.timer.Chore;
import org.jspecify.annotations.Nullable;

/** A timer that goes back into the timer after each run, so that its runs never overlap. */
public final class PeriodicJob extends TimerJob<@Nullable Void> {
  /** Who keeps a periodic task between its runs. */
  public interface Keeper {
    /** Puts the job into the timer; false if that is closed. */
    boolean arm(TimerJob<?> job);

    /** Frees the place of a job whose future ended during a run. */
    void releasePlace(Job<?> job);
  }

  private final Keeper keeper;
  private final Chore rearming = Chore.of(this::rearm);
  private final long period;
  private final boolean fixedRate;
  private volatile long nextDueAt = super.dueAt();

  public PeriodicJob(Keeper keeper, Runnable task, long dueAt, long period, boolean fixedRate) {
    super(task, dueAt);
    this.keeper = keeper;
    this.period = period;
    this.fixedRate = fixedRate;
  }

  @Override
  public long dueAt() {
    return nextDueAt;
  }

  @Override
  boolean reportsAtOnce() {
    return true;
  }

  @Override
  void succeed(@Nullable Void result) {}

  @Override
  void afterRun() {
    // Once reset, the job counts as waiting, and a cancel frees its place. Before, that is our job.
    if (!reset()) {
      keeper.releasePlace(this);
      return;
    }
    if (envelope != null) {
      envelope.queueDeadline = null;
    }
    Owner pool = requireNonNull(owner);
    nextDueAt = fixedRate ? Clock.after(nextDueAt, period) : pool.timerTime().in(period);
    pool.seeThrough(rearming);
  }

  private void rearm() {
    if (!isDone() && !keeper.arm(this)) {
      cancel(DropReason.SHUTDOWN);
    }
  }
}
