package dev.pool.internal.worker;

import dev.pool.internal.base.Spinning;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Clock;

/**
 * Judges, by how fast the queue moves, whether one more worker would only get in the way. When the
 * running workers block, the queue stops moving and the verdict turns.
 *
 * <p>The pace is the time between two tasks leaving the queue, whoever takes them. Workers that
 * fight over tiny tasks are slower together than one alone, so:
 *
 * <pre>
 * pace           a running worker             the lookout
 * up to 100 ns   steps aside                  naps
 * up to 130 ns   steps aside on trial         naps
 * up to 400 ns   steps aside on trial         naps while the trial goes well
 * up to 5 µs     goes on                      naps if no processor or task is left for it
 * slower         goes on                      takes a task
 * </pre>
 *
 * <p>A trial lasts 2 ms. It goes well while the others, without this worker, are within a quarter
 * of a worker of the best pace that they had with it. The next follows soon after one that went
 * well, and late after one that did not. Naps double from 50 to 400 µs, which bounds how long a
 * task waits when the running workers block. All state here races, and only steers a guess.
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

  /** One worker's latest look at the queue. */
  static final class Sample {
    private long lookedAt;
    private long progressSeen;
    private long napNanos;
  }

  private final TaskQueue queue;

  /** Whether the last verdict was that the running workers keep up. */
  private boolean keptUpLately;

  // In a trial one worker naps while the others do about as well without it.
  private long bestSharedPace = DOUBTFUL_NANOS;
  private long trialEndsAt;
  private long nextTrialAt;

  Pace(TaskQueue queue) {
    this.queue = queue;
  }

  /** Begins a measurement for a worker that becomes the lookout, and returns the time. */
  long start(Sample lookout) {
    lookout.lookedAt = Clock.now();
    lookout.progressSeen = queue.progress();
    lookout.napNanos = 0;
    return lookout.lookedAt;
  }

  /** Whether a running worker shares a queue that one worker alone would drain faster. */
  boolean isInTheWay(Sample worker) {
    long progress = queue.progress();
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
  long nap(Sample lookout, int running) {
    if (running < 1) {
      return 0;
    }
    long now = Clock.now();
    long progress = queue.progress();
    long taken = progress - lookout.progressSeen;
    long pace = taken < 2 ? Long.MAX_VALUE : (now - lookout.lookedAt) / taken;
    boolean keepUp =
        pace <= SATURATED_NANOS
            || passesTrial(pace, running, now)
            || (pace <= SHORT_TASK_NANOS / running
                && (running >= Spinning.PROCESSORS || !queue.hasTask()));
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
