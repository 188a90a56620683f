package dev.pool.internal.schedule;

import dev.pool.DropReason;
import dev.pool.internal.admission.Intake;
import dev.pool.internal.base.Failures;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.task.OneShotJob;
import dev.pool.internal.task.PeriodicJob;
import dev.pool.internal.task.TaskOptions;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.task.TimerJob;
import dev.pool.internal.timer.TimeSource;
import dev.pool.internal.timer.Timer;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/** The way into a scheduler for tasks that have a time. */
public final class Scheduler {
  private final TimeSource time;
  private final Intake intake;
  private final ScheduledBacklog backlog;
  private final Timer<TimerJob<?>> timer;
  private final Roster roster;
  private final Failures failures;

  public Scheduler(
      TimeSource time, Intake intake, ScheduledBacklog backlog, Roster roster, Failures failures) {
    this.time = time;
    this.intake = intake;
    this.backlog = backlog;
    this.timer = backlog.timer;
    this.roster = roster;
    this.failures = failures;
  }

  /** Returns when a timer with this delay is due. */
  public long dueIn(long delay) {
    return time.in(delay);
  }

  /** Admits a timer or lets the policy decide. */
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(TimerJob<V> job, long delay) {
    return submit(job, delay, false);
  }

  /** The same, but a running one-shot timer passes on its place, so that its successor fits. */
  public ScheduledFuture<?> scheduleSuccessor(TimerJob<?> job, long delay) {
    Worker worker = roster.current();
    return submit(job, delay, worker != null && worker.passPlaceOn());
  }

  public ScheduledFuture<?> repeat(Runnable task, long delay, long period, boolean fixedRate) {
    return schedule(new PeriodicJob(backlog, task, dueIn(delay), period, fixedRate), delay);
  }

  private <V extends @Nullable Object> TimerJob<V> submit(
      TimerJob<V> job, long delay, boolean inherits) {
    Headroom.require();
    intake.prepare(job, TaskOptions.NONE);
    if (delay <= 0) {
      if (!backlog.admitDue(job, inherits ? Integer.MAX_VALUE : 0)) {
        intake.admit(job);
        timer.handOverNow(); // The policy may have found it room.
      }
    } else if (!(job instanceof OneShotJob<?> once && backlog.admitInKeptPlace(once))
        && !(inherits && backlog.admit(job, Integer.MAX_VALUE, false))) {
      intake.admit(job);
    }
    return job;
  }

  public void stopPeriodic() {
    Headroom.require();
    backlog.stopRepeating(DropReason.SHUTDOWN);
  }

  public void cancelTimers() {
    Headroom.require();
    backlog.stopRepeating(DropReason.CANCELLED);
    // On manual time a timer that is due still waits for an advance, which may never come.
    long dueBy = time instanceof TimeSource.Manual ? -1 : time.now();
    for (TimerJob<?> job : timer.snapshot()) {
      Object given = Tasks.given(job);
      // A task that is itself a future, such as a cron schedule, would stay pending for ever.
      if (job.dueAt() > dueBy
          && Tasks.cancelIfWaiting(job, DropReason.CANCELLED)
          && given instanceof Future<?> future) {
        cancelForeign(future);
      }
    }
  }

  private void cancelForeign(Future<?> future) {
    try {
      future.cancel(false);
    } catch (Throwable failure) {
      failures.reportHook(failure);
    }
  }

  public List<ScheduledFuture<?>> pending() {
    Headroom.require();
    return List.copyOf(timer.snapshot());
  }

  /** Returns a time before which no timer is due. */
  public long nextDue() {
    Headroom.require();
    return timer.nextDue();
  }

  /** Gives the workers all timers that are due. */
  public void releaseDue() {
    Headroom.require();
    timer.handOverAll();
  }
}
