package dev.pool.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.queue.TaskQueue;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** One thread's loop, and what other threads may know about it. */
final class Worker implements Runnable {
  private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

  private static final AtomicLongFieldUpdater<Worker> PHASE =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "phase");
  private static final AtomicLongFieldUpdater<Worker> COMPLETED =
      AtomicLongFieldUpdater.newUpdater(Worker.class, "completed");
  private static final AtomicReferenceFieldUpdater<Worker, @Nullable Object> JOB =
      AtomicReferenceFieldUpdater.newUpdater(Worker.class, Object.class, "job");

  // The two counters are written for every task, so they lie a cache line away from other objects.
  @SuppressWarnings("UnusedVariable")
  private long pad0, pad1, pad2, pad3, pad4, pad5, pad6;
  private volatile long phase;
  private volatile long completed;

  // The engine's parts that every task needs are held directly: each load in a chain of them costs.
  private final Engine engine;
  private final RunState runState;
  private final TaskQueue queue;
  private final BlockedCallers blocked;
  private final JobRunner runner;

  /** A spare runs one task to end a deadlock, and is no part of the pool's size. */
  final boolean spare;

  final int number;
  volatile @Nullable Thread thread;

  /** The task that this worker was started or woken for. */
  volatile @Nullable Runnable handed;

  private volatile @Nullable Object job;

  /** Whether it is on the stack of idle workers. */
  volatile boolean idle;

  /** A phase in which it was free for so long that admission stopped waiting for it. */
  volatile long overstayedPhase = -1;

  // Owned by ParkedWorkers and its Pace.
  @Nullable Worker above;
  @Nullable Worker below;
  long calledAt;
  long lookedAt;
  long progressSeen;
  long napNanos;
  boolean spins = true;
  private long streakStart;

  // Owned by the Watch.
  volatile long sampledPhase = -1;
  volatile long sampledAt;

  /** Whether the last wait for a task lasted the whole keep-alive. */
  boolean timedOut;

  private long passedOnIn = -1;

  Worker(Engine engine, @Nullable Runnable first, boolean spare) {
    this.engine = engine;
    this.runState = engine.runState;
    this.queue = engine.queue;
    this.blocked = engine.blocked;
    this.runner = engine.runner;
    this.handed = first;
    this.spare = spare;
    this.number = engine.workers.nextNumber();
  }

  /** Returns the worker of this engine that is the current thread, if any. */
  static @Nullable Worker current(Engine engine) {
    Worker worker = CURRENT.get();
    return worker != null && worker.engine == engine ? worker : null;
  }

  /** Grows by one as each task starts and ends: odd means busy. */
  long phase() {
    return phase;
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
    return (Job<?>) job;
  }

  void job(@Nullable Job<?> running) {
    JOB.lazySet(this, running);
  }

  /** True once in each run of a one-shot timer: a successor may have the place that it gave up. */
  boolean passPlaceOn() {
    boolean may = job instanceof OneShotJob && passedOnIn != phase;
    passedOnIn = phase;
    return may;
  }

  /** Says that the task's body has returned. */
  void becomeFree() {
    PHASE.lazySet(this, (phase + 1) & ~1L);
  }

  void countCompleted() {
    COMPLETED.lazySet(this, completed + 1);
  }

  /** Returns how many tasks it has run since it last ran out of them. */
  long endStreak() {
    long streak = completed() - streakStart;
    streakStart += streak;
    return streak;
  }

  long completed() {
    return completed;
  }

  @Override
  public void run() {
    CURRENT.set(this);
    boolean crashed = true;
    try {
      engine.workers.began();
      if (!spare) {
        while (runFound()) {
          runQueued();
        }
      } else if (engine.nested.claim(requireNonNull(handed))) {
        runFound();
      }
      crashed = false;
    } finally {
      CURRENT.remove();
      Thread.interrupted();
      engine.workers.ended(this, crashed);
    }
  }

  /** Waits for a task and runs it; returns false once this worker has left the pool. */
  private boolean runFound() {
    Runnable task = spare ? handed : engine.dispatch.search(this);
    if (task == null) {
      return false;
    }
    PHASE.lazySet(this, phase | 1);
    handed = null;
    run(task);
    return true;
  }

  /** The hot loop: runs tasks for as long as there are any and nothing else needs thought. */
  private void runQueued() {
    while (RunState.isRunningWithin(runState.word(), engine.config.max)) {
      if ((completed & Pace.SAMPLE_MASK) == 0 && engine.idle.stepAside(this)) {
        return;
      }
      Runnable task = queue.poll();
      if (task == null) {
        return;
      }
      PHASE.lazySet(this, phase | 1);
      blocked.signal();
      run(task);
    }
  }

  private void run(Runnable task) {
    // An interrupt left by the last task is not for this one, but one sent by shutdownNow is.
    // Clear first and look second, or the clearing could swallow that of shutdownNow.
    Thread.interrupted();
    if (runState.isStopped()) {
      Thread.currentThread().interrupt();
    }
    runner.runOnWorker(task, this);
  }
}
