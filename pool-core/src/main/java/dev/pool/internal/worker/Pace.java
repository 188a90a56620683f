package dev.pool.internal.worker;

import java.util.function.LongSupplier;

/**
 * Judges, by how fast the queue moves, whether one more worker would only get in the way. When the
 * running workers block, the queue stops moving and the verdict turns.
 *
 * <p>The <b>pace</b> is the time between two tasks leaving the queue, whoever takes them. It cannot
 * tell a few workers on tiny tasks from many on longer ones, so the first two rows go by the
 * <b>stride</b>: the pace times the workers that share the queue, counted as two at least. Workers
 * that fight over tiny tasks are slower together than one alone, so:
 *
 * <pre>
 *                       a running worker       the lookout
 * stride up to 200 ns   steps aside            naps
 * stride up to 260 ns   steps aside on trial   naps
 * pace up to 400 ns     steps aside on trial   naps while the trial goes well
 * tasks up to 5 µs      goes on                naps if no processor or task is left for it
 * slower                goes on                takes a task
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

  /** At this stride the queue itself is the limit, and another worker slows it down. */
  private static final long CROWDED_NANOS = 200;

  /** A little slower, so that a worker that has stepped aside does not come straight back. */
  private static final long SATURATED_NANOS = 260;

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

  private final LongSupplier progress;
  private final LongSupplier clock;
  private final int processors;

  /** How many workers took tasks at once, when one of them last counted. */
  private int sharers = 2;

  /** Whether the last verdict was that the running workers keep up. */
  private boolean keptUpLately;

  // In a trial one worker naps while the others do about as well without it.
  private long bestSharedPace = DOUBTFUL_NANOS;
  private long trialEndsAt;
  private long nextTrialAt;

  /** The {@code progress} is a count of the tasks that have left the queue. */
  Pace(LongSupplier progress, LongSupplier clock, int processors) {
    this.progress = progress;
    this.clock = clock;
    this.processors = processors;
  }

  /** Begins a measurement for a worker that is called for, and returns the time. */
  long start(Sample lookout) {
    lookout.lookedAt = clock.getAsLong();
    lookout.progressSeen = progress.getAsLong();
    lookout.napNanos = 0;
    return lookout.lookedAt;
  }

  /** Whether a running worker shares a queue that fewer workers would drain faster. */
  boolean isInTheWay(Sample worker) {
    long taken = takenSince(worker);
    worker.progressSeen += taken;
    int counted = (int) Math.max(2, Math.min(taken / (SAMPLE_MASK + 1), processors));
    if (sharers != counted) {
      sharers = counted;
    }
    if (taken <= SAMPLE_MASK + SAMPLE_MASK / 4) {
      worker.lookedAt = 0; // It has the queue to itself, and need not read the clock.
      return false;
    }
    long before = worker.lookedAt;
    worker.lookedAt = clock.getAsLong();
    long pace = (worker.lookedAt - before) / taken;
    boolean crowded = pace <= CROWDED_NANOS / counted;
    if (crowded) {
      keptUpLately = true;
    }
    return crowded || beginsTrial(pace, worker.lookedAt);
  }

  private long takenSince(Sample sample) {
    return progress.getAsLong() - sample.progressSeen;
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

  /** Whether the running workers have kept up since a measurement began. */
  boolean keepUp(Sample sample, int running, boolean tasksWait) {
    long taken = takenSince(sample);
    if (taken < 2) {
      return false;
    }
    long now = clock.getAsLong();
    long pace = (now - sample.lookedAt) / taken;
    return pace <= SATURATED_NANOS / sharers
        || passesTrial(pace, running, now)
        || (pace <= SHORT_TASK_NANOS / running && (running >= processors || !tasksWait));
  }

  /** Returns how long the lookout should nap, or 0 if it should take a task. */
  long nap(Sample lookout, int running, boolean tasksWait, boolean mayHaveDisplaced) {
    if (running < 1) {
      return 0;
    }
    boolean keepUp = keepUp(lookout, running, tasksWait);
    // A lookout that has just woken may itself have pushed the running worker off its processor.
    boolean benefitOfDoubt = lookout.napNanos == 0 && keptUpLately && mayHaveDisplaced;
    if (!benefitOfDoubt && keptUpLately != keepUp) {
      keptUpLately = keepUp;
    }
    if (!keepUp && !benefitOfDoubt) {
      return 0;
    }
    long nap = Math.min(Math.max(FIRST_NAP_NANOS, 2 * lookout.napNanos), LONGEST_NAP_NANOS);
    start(lookout);
    lookout.napNanos = nap;
    return nap;
  }
}
