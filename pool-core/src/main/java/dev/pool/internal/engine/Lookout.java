package dev.pool.internal.engine;

import dev.pool.internal.timer.Clock;

/**
 * Decides whether a woken worker would only get in the way. When the running workers block, the
 * queue stops moving and the lookout joins them after one nap at most.
 */
final class Lookout {
  static final long NAP_NANOS = 50_000;

  /** At this pace per task the queue itself is the limit, and another worker slows it down. */
  private static final long SATURATED_NANOS = 150;

  /** Tasks this short do not block, so more workers than processors gain nothing. */
  private static final long SHORT_TASK_NANOS = 5_000;

  private Lookout() {}

  /** Judges by the tasks taken since the worker last looked. */
  static boolean othersKeepUp(Engine engine, Worker worker, int idle) {
    long now = Clock.now();
    long progress = engine.queue.progress();
    long taken = progress - worker.progressSeen;
    long elapsed = now - worker.lookedAt;
    int running = engine.runState.workers() - idle;
    if (taken < 2 || running < 1) {
      return false;
    }
    worker.lookedAt = now;
    worker.progressSeen = progress;
    long pace = elapsed / taken;
    return pace <= SATURATED_NANOS
        || (pace * running <= SHORT_TASK_NANOS
            && (running >= Spinning.PROCESSORS || !engine.queue.hasTask()));
  }
}
