package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One thread's loop, and what other threads may know about it. */
final class Worker implements Runnable {
  private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

  // Written for every task, so kept a cache line away from everything else.
  private static final int PHASE = 7;
  private static final int COMPLETED = 8;
  private final AtomicLongArray counters = new AtomicLongArray(17);

  private final Engine engine;

  /** A spare runs one task to end a deadlock, and is no part of the pool's size. */
  final boolean spare;

  volatile @Nullable Thread thread;

  /** The task that this worker was started or woken for. */
  volatile @Nullable Runnable handed;

  private final AtomicReference<@Nullable Job<?>> job = new AtomicReference<>();

  /** Whether it is on the stack of idle workers. */
  volatile boolean idle;

  /** A phase in which it was free for so long that admission stopped waiting for it. */
  volatile long overstayedPhase = -1;

  // Owned by ParkedWorkers.
  @Nullable Worker above;
  @Nullable Worker below;
  long lookedAt;
  long progressSeen;
  boolean spins = true;
  private long streakStart;

  // Owned by the Watch.
  volatile long sampledPhase = -1;
  volatile long sampledAt;

  /** Whether the last wait for a task lasted the whole keep-alive. */
  boolean timedOut;

  Worker(Engine engine, @Nullable Runnable first, boolean spare) {
    this.engine = engine;
    this.handed = first;
    this.spare = spare;
  }

  /** Returns the worker of this engine that is the current thread, if any. */
  static @Nullable Worker current(Engine engine) {
    Worker worker = CURRENT.get();
    return worker != null && worker.engine == engine ? worker : null;
  }

  /** Grows by one as each task starts and ends: odd means busy. */
  long phase() {
    return counters.get(PHASE);
  }

  static boolean isBusy(long phase) {
    return (phase & 1) == 1;
  }

  /** Whether it has a task, started or not. */
  boolean isBusy() {
    return handed != null || isBusy(phase());
  }

  /** Returns the job that it runs now; a plain runnable is none. */
  @Nullable Job<?> job() {
    return job.get();
  }

  void job(@Nullable Job<?> running) {
    job.setRelease(running);
  }

  /** Says that the task's body has returned. */
  void becomeFree() {
    counters.setRelease(PHASE, (counters.getPlain(PHASE) + 1) & ~1L);
  }

  void countCompleted() {
    counters.setRelease(COMPLETED, counters.getPlain(COMPLETED) + 1);
  }

  /** Returns how many tasks it has run since it last ran out of them. */
  long endStreak() {
    long streak = completed() - streakStart;
    streakStart += streak;
    return streak;
  }

  long completed() {
    return counters.get(COMPLETED);
  }

  @Override
  public void run() {
    CURRENT.set(this);
    boolean counted = true;
    try {
      engine.workers.began();
      // A worker that was started for the queue searches, and so passes the signal on.
      boolean more = (!spare || engine.nested.claim(requireNonNull(handed))) && runNext(true);
      while (more) {
        more = runNext(false);
      }
      counted = spare;
    } finally {
      CURRENT.remove();
      Thread.interrupted();
      engine.workers.ended(this, counted);
    }
  }

  /** Each task lives in a frame of its own, so that an idle worker keeps none alive. */
  private boolean runNext(boolean first) {
    Runnable task = handed;
    if (task == null && !spare) {
      task = first ? engine.dispatch.search(this) : engine.dispatch.nextTask(this);
    }
    if (task == null) {
      return false;
    }
    counters.setRelease(PHASE, counters.getPlain(PHASE) | 1);
    if (handed != null) {
      handed = null;
    }
    // An interrupt left by the last task is not for this one, but one sent by shutdownNow is.
    // Clear first and look second, or the clearing could swallow that of shutdownNow.
    Thread.interrupted();
    if (engine.runState.isStopped()) {
      Thread.currentThread().interrupt();
    }
    engine.runner.runOnWorker(task, this);
    becomeFree();
    return true;
  }
}
