package dev.pool.internal.base;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Clock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Short busy waits, which spare a park and an unpark. They are made only while recent waits were
 * short enough for that to pay, or after a long run of tasks. The counters race on purpose: they
 * only steer a guess.
 */
public final class Spinning {
  public static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  private static final long WORKER_NANOS = 15_000;

  /** Long enough to see a parked thread wake up and answer. */
  private static final long WAKE_UP_NANOS = 50_000;

  private static final long QUICK_NANOS = 20_000;
  private static final int SPINS_PER_LOOK = 2;
  private static final int LONG_STREAK = 64;
  private static final long HEAD_START_PER_TASK = 50;
  private static final long LONGEST_HEAD_START = 4_000;
  private static final int SLOW_WAITS_FORGIVEN = 3;
  private static final int MOST_SKIPS = 256;

  private final boolean allowed;
  private int slowWaits;
  private int skips;
  private int nextSkips = 1;

  public Spinning(boolean virtualWorkers) {
    allowed = PROCESSORS > 1 && !virtualWorkers;
  }

  public boolean isAllowed() {
    return allowed && !Backoff.isOnVirtualThread();
  }

  /** Whether a worker should spin next time, given how long after it parked a task came. */
  public static boolean wouldHavePaid(long gap, boolean hadSpun) {
    return gap < (hadSpun ? WORKER_NANOS / 4 : WORKER_NANOS);
  }

  /** Returns how long a worker may spin that has just run {@code streak} tasks in a row. */
  public long workerBudget(boolean paidLately, long streak) {
    if (!isAllowed()) {
      return 0;
    }
    // Whoever sent a long run of tasks may be waking up now to send the next.
    return streak >= LONG_STREAK ? WAKE_UP_NANOS : paidLately ? WORKER_NANOS : 0;
  }

  public static @Nullable Runnable poll(TaskQueue queue, long budget, long streak) {
    long now = Clock.now();
    long deadline = now + budget;
    // On the heels of a caller that streams tasks, each poll would take its cache line away.
    // So the longer the stream, the further the worker lets the caller get ahead.
    long nextPoll = now + Math.min((streak - 1) * HEAD_START_PER_TASK, LONGEST_HEAD_START);
    do {
      Backoff.spin(SPINS_PER_LOOK);
      Runnable task = now >= nextPoll ? queue.poll() : null;
      if (task != null) {
        return task;
      }
      now = Clock.now();
    } while (now < deadline);
    return null;
  }

  /** Spins for a moment, and returns whether the deadline is still ahead. */
  public static boolean spinBefore(long deadline) {
    Backoff.spin(SPINS_PER_LOOK);
    return Clock.now() < deadline;
  }

  /** Spins for a future, if that is likely to pay, and returns whether it ended meanwhile. */
  public <F> boolean awaitBriefly(F future, Predicate<? super F> ended, long patience) {
    if (patience == 0 || !isAllowed() || Thread.currentThread().isInterrupted()) {
      return false;
    }
    if (skips > 0) {
      skips--;
      return false;
    }
    long limit = Math.min(patience, WAKE_UP_NANOS);
    long start = Clock.now();
    long waited = 0;
    boolean over = false;
    while (!over && waited < limit) {
      Backoff.spin(SPINS_PER_LOOK);
      over = ended.test(future);
      waited = Clock.now() - start;
    }
    learn(over && waited < QUICK_NANOS);
    return over;
  }

  private void learn(boolean quick) {
    if (quick) {
      if (slowWaits != 0) {
        slowWaits = 0;
        nextSkips = 1;
      }
    } else if (++slowWaits >= SLOW_WAITS_FORGIVEN) {
      slowWaits = 1;
      skips = nextSkips;
      nextSkips = Math.min(2 * nextSkips, MOST_SKIPS);
    }
  }
}
