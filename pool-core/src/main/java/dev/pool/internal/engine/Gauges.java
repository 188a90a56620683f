package dev.pool.internal.engine;

import dev.pool.PoolStats;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.timer.Clock;
import java.util.concurrent.TimeUnit;

/** Reads how busy a pool is. It polls, so that the hot path has nobody to tell. */
final class Gauges {
  private static final long LONGEST_IDLE_POLL = TimeUnit.MILLISECONDS.toNanos(50);

  private final Engine engine;

  Gauges(Engine engine) {
    this.engine = engine;
  }

  /** The queue is read on both sides, since a task is in neither place as a worker wakes for it. */
  boolean isIdle() {
    Worker self = Worker.current(engine); // A task that asks does not wait for itself.
    int ownWorker = self != null && !self.spare ? 1 : 0;
    return engine.queue.size() == 0
        && engine.idle.count() >= engine.runState.workers() - ownWorker
        && engine.nested.spares() == 0
        && engine.workers.active() <= ownWorker
        && engine.queue.size() == 0;
  }

  boolean awaitIdle(long patience) throws InterruptedException {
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

  PoolStats stats() {
    Scheduling scheduling = engine.scheduling;
    int capacity = engine.config.settings.queueCapacity();
    int timers = scheduling == null ? 0 : scheduling.timerCount();
    int queued = engine.queue.size() + timers;
    int taken = scheduling == null ? queued : scheduling.placesTaken();
    return new PoolStats(
        engine.runState.workers(),
        engine.workers.active(),
        engine.workers.largest(),
        queued,
        capacity == TaskQueue.UNBOUNDED ? Integer.MAX_VALUE : Math.max(0, capacity - taken),
        timers,
        engine.workers.completed(),
        engine.failures.total(),
        engine.admission.rejectedCount(),
        engine.nested.rescuedCount(),
        engine.drops.totals(),
        engine.watch.isStalled());
  }
}
