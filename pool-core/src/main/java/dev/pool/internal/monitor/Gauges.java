package dev.pool.internal.monitor;

import dev.pool.PoolStats;
import dev.pool.internal.admission.Backlog;
import dev.pool.internal.admission.Drops;
import dev.pool.internal.admission.Overflow;
import dev.pool.internal.base.Config;
import dev.pool.internal.base.Failures;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sizing.Sizer;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.sync.Headroom;
import dev.pool.internal.timer.Notifier;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Worker;
import dev.pool.internal.worker.WorkerLoop;
import dev.pool.internal.worker.Workers;
import java.util.concurrent.TimeUnit;

/** Reads how busy a pool is. It polls, so that the hot path has nobody to tell. */
public final class Gauges {
  private static final long LONGEST_IDLE_POLL = TimeUnit.MILLISECONDS.toNanos(50);

  private final RunState runState;
  private final TaskQueue queue;
  private final Backlog backlog;
  private final IdleWorkers idle;
  private final Roster roster;
  private final Workers workers;
  private final WorkerLoop loop;
  private final Overflow overflow;
  private final Drops drops;
  private final Failures failures;
  private final Sampler sampler;
  private final Sizer sizer;
  private final Notifier notifier;

  public Gauges(
      RunState runState,
      TaskQueue queue,
      Backlog backlog,
      IdleWorkers idle,
      Roster roster,
      Workers workers,
      WorkerLoop loop,
      Overflow overflow,
      Drops drops,
      Failures failures,
      Sampler sampler,
      Sizer sizer,
      Notifier notifier) {
    this.runState = runState;
    this.queue = queue;
    this.backlog = backlog;
    this.idle = idle;
    this.roster = roster;
    this.workers = workers;
    this.loop = loop;
    this.overflow = overflow;
    this.drops = drops;
    this.failures = failures;
    this.sampler = sampler;
    this.sizer = sizer;
    this.notifier = notifier;
  }

  /** The queue is read on both sides, since a task is in neither place as a worker wakes for it. */
  boolean isIdle() {
    Headroom.require();
    Worker self = roster.current(); // A task that asks does not wait for itself.
    int ownWorker = self != null && !self.spare ? 1 : 0;
    return queue.size() == 0
        && idle.count() >= runState.workers() - ownWorker
        && roster.active() <= ownWorker
        && queue.size() == 0;
  }

  /** Whether it is idle, and no helper is ending a future or reporting a failure either. */
  boolean isAtRest() {
    return isIdle() && notifier.isIdle();
  }

  /** Grows with each task and each helper's chore. */
  long workDone() {
    return roster.completed() + notifier.startedCount();
  }

  /** Says what keeps the pool busy; empty if nothing does. */
  public String describeWork(String name) {
    String headline = "Pool '" + name + "' is busy";
    return isAtRest() ? "" : StallReport.write(headline, stats(), sampler.runningTasks());
  }

  public boolean awaitIdle(long patience) throws InterruptedException {
    long deadline = Clock.in(patience);
    for (long nap = 100_000; !isIdle(); nap = Math.min(2 * nap, LONGEST_IDLE_POLL)) {
      long left = deadline - Clock.now();
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.sleep(Math.min(nap, left));
    }
    return true;
  }

  public PoolStats stats() {
    Headroom.require();
    Config config = runState.config();
    int capacity = config.settings.queueCapacity();
    int timers = backlog.timerCount();
    int queued = queue.size() + timers;
    int taken = backlog.placesTaken();
    return new PoolStats(
        runState.workers(),
        roster.active(),
        workers.largest(),
        queued,
        capacity == TaskQueue.UNBOUNDED ? Integer.MAX_VALUE : Math.max(0, capacity - taken),
        timers,
        roster.completed(),
        failures.total(),
        overflow.rejectedCount(),
        loop.rescuedCount(),
        drops.totals(),
        sampler.isStalled(),
        config.max,
        sizer.explain(config));
  }
}
