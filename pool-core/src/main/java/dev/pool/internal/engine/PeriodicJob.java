package dev.pool.internal.engine;

import dev.pool.DropReason;
import dev.pool.internal.timer.Clock;
import org.jspecify.annotations.Nullable;

/** A timer that goes back into the timer after each run, so that its runs never overlap. */
final class PeriodicJob extends TimerJob<@Nullable Void> {
  private final Scheduling scheduling;
  private final long period;
  private final boolean fixedRate;
  private volatile long nextDueAt = super.dueAt();

  PeriodicJob(Scheduling scheduling, Runnable task, long delay, long period, boolean fixedRate) {
    super(task, delay);
    this.scheduling = scheduling;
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
      scheduling.releasePlace(this);
      return;
    }
    if (envelope != null) {
      envelope.queueDeadline = null;
    }
    nextDueAt = fixedRate ? Clock.after(nextDueAt, period) : Clock.in(period);
    if (!scheduling.arm(this)) {
      cancel(DropReason.SHUTDOWN);
    }
  }
}
