package dev.pool.internal.engine;

import dev.pool.internal.timer.Clock;

/**
 * Judges, by how fast the queue moves, whether one more worker would only get in the way. When the
 * running workers block, the queue stops moving and the verdict turns.
 */
final class Pace {
  /** A worker asks whether it is in the way once in this many tasks, plus one. */
  static final int SAMPLE_MASK = 63;

  /** At this pace per task the queue itself is the limit, and another worker slows it down. */
  private static final long CROWDED_NANOS = 100;

  /** A little slower, so that a worker that has stepped aside does not come straight back. */
  private static final long SATURATED_NANOS = 130;

  /** Tasks this short do not block, so more workers than processors gain nothing. */
  private static final long SHORT_TASK_NANOS = 5_000;

  /** Up to this pace, workers may be slowed by what their tasks share. Only a trial can tell. */
  private static final long DOUBTFUL_NANOS = 400;

  private static final long TRIAL_NANOS = 2_000_000;
  private static final long AFTER_PASSED_TRIAL_NANOS = 300_000;
  private static final long AFTER_FAILED_TRIAL_NANOS = 8_000_000;
  private static final int TRIALS_TO_FORGET = 32;

  private static final long FIRST_NAP_NANOS = 50_000;
  private static final long LONGEST_NAP_NANOS = 400_000;

  private final Engine engine;

  /**
   * Whether the last verdict was that the running workers keep up. It races, and is only a guess.
   */
  private boolean keptUpLately;

  // In a trial one worker naps while the others do about as well without it. These race too.
  private long bestSharedPace = DOUBTFUL_NANOS;
  private long trialEndsAt;
  private long nextTrialAt;

  Pace(Engine engine) {
    this.engine = engine;
  }

  /** Begins a measurement for a worker that becomes the lookout. */
  void start(Worker lookout) {
    lookout.lookedAt = Clock.now();
    lookout.progressSeen = engine.queue.progress();
    lookout.napNanos = 0;
  }

  /** Whether a running worker shares a queue that one worker alone would drain faster. */
  boolean isInTheWay(Worker worker) {
    long progress = engine.queue.progress();
    long taken = progress - worker.progressSeen;
    worker.progressSeen = progress;
    if (taken <= SAMPLE_MASK + SAMPLE_MASK / 4) {
      worker.lookedAt = 0; // It has the queue to itself, and need not read the clock.
      return false;
    }
    long before = worker.lookedAt;
    worker.lookedAt = Clock.now();
    long pace = (worker.lookedAt - before) / taken;
    boolean crowded = pace <= CROWDED_NANOS;
    if (crowded) {
      keptUpLately = true;
    }
    return crowded || beginsTrial(pace, worker.lookedAt);
  }

  private boolean beginsTrial(long pace, long now) {
    if (pace < bestSharedPace) {
      bestSharedPace = pace;
    }
    if (pace > DOUBTFUL_NANOS || now < nextTrialAt) {
      return false;
    }
    bestSharedPace += bestSharedPace / TRIALS_TO_FORGET; // The tasks may have changed.
    trialEndsAt = now + TRIAL_NANOS;
    nextTrialAt = now + AFTER_FAILED_TRIAL_NANOS;
    keptUpLately = true;
    return true;
  }

  private boolean passesTrial(long pace, int running, long now) {
    long quarterOfAWorker = bestSharedPace / (4L * running);
    if (now >= trialEndsAt || pace > bestSharedPace + quarterOfAWorker) {
      return false;
    }
    nextTrialAt = trialEndsAt + AFTER_PASSED_TRIAL_NANOS;
    return true;
  }

  /** Returns how long the lookout should nap, or 0 if it should take a task. */
  long nap(Worker lookout, int running) {
    if (running < 1) {
      return 0;
    }
    long now = Clock.now();
    long progress = engine.queue.progress();
    long taken = progress - lookout.progressSeen;
    long pace = taken < 2 ? Long.MAX_VALUE : (now - lookout.lookedAt) / taken;
    boolean keepUp =
        pace <= SATURATED_NANOS
            || passesTrial(pace, running, now)
            || (pace <= SHORT_TASK_NANOS / running
                && (running >= Spinning.PROCESSORS || !engine.queue.hasTask()));
    // A lookout that has just woken may itself have pushed the running worker off its processor.
    boolean benefitOfDoubt = lookout.napNanos == 0 && keptUpLately;
    if (!benefitOfDoubt && keptUpLately != keepUp) {
      keptUpLately = keepUp;
    }
    if (!keepUp && !benefitOfDoubt) {
      return 0;
    }
    lookout.lookedAt = now;
    lookout.progressSeen = progress;
    lookout.napNanos = Math.min(Math.max(FIRST_NAP_NANOS, 2 * lookout.napNanos), LONGEST_NAP_NANOS);
    return lookout.napNanos;
  }
}
