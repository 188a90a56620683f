package dev.pool.internal.engine;

import static dev.pool.internal.engine.RunState.isRunning;
import static dev.pool.internal.engine.RunState.workers;

import dev.pool.internal.queue.Backoff;
import dev.pool.internal.queue.TaskQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds a task a place: a core thread, the queue, an extra thread, or else the rejection policy.
 *
 * <p>Before it grows the pool or refuses, it waits for any worker that has no task, since that one
 * is moments from making room. So N threads and a queue of C always take N + C tasks.
 */
final class Admission {
  /** Growing needlessly is cheap, so it is not worth a look at thousands of virtual threads. */
  private static final int WORKERS_ASKED_BEFORE_GROWING = 64;

  private static final int SPIN_ROUNDS = 4;
  private static final int YIELD_ROUNDS = 32;
  private static final int SPINS_PER_ROUND = 16;
  private static final long NAP_NANOS = 50_000;

  /** About a third of a second. Only a slow listener or handler keeps a free worker that long. */
  private static final int MOST_ROUNDS = 3_000;

  private final Engine engine;

  // Held directly, because each load in a chain of them shows in the time of a small task.
  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final LongAdder rejected = new LongAdder();

  Admission(Engine engine) {
    this.engine = engine;
    this.runState = engine.runState;
    this.queue = engine.queue;
    this.idle = engine.idle;
  }

  /** Accepts the task, or lets the policy decide; no wait for room outlasts {@code patience}. */
  void admit(Runnable task, long patience) {
    if (!attempt(task, 0, false)) {
      admitSlowly(task, patience);
    }
  }

  /** The same for a task that has no key, in a pool that is no scheduler. */
  void admitPlain(Runnable task) {
    if (!place(task, 0, false)) {
      admitSlowly(task, Engine.FOREVER);
    }
  }

  /** What follows a first attempt that failed. */
  void admitSlowly(Runnable task, long patience) {
    if (tryAdmit(task, 0)) {
      return;
    }
    Throwable startFailure = engine.workers.startFailure();
    if (engine.isClosed()) {
      countRejection();
      throw refusal("it is shut down.", null);
    }
    if (startFailure != null && runState.workers() == 0) {
      countRejection();
      throw refusal("it has no thread and could not start one.", startFailure);
    }
    new RejectedTask(engine, task, patience).askPolicy();
  }

  /** Tries all but the policy. */
  boolean tryAdmit(Runnable task, int overdraft) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      if (engine.isClosed()) {
        return false;
      }
      boolean canGrow = runState.workers() < engine.config.max;
      // An idle worker counts even beside an empty queue, if the task could use it. Otherwise:
      //   this caller:    sees idle workers and room, so prepares its last attempt
      //   another caller: fills the queue
      //   this caller:    is refused while those workers wake up
      boolean idleHelps =
          queue.hasTask() || (engine.scheduling == null && !engine.lanes.isKeyBusy(task));
      int asked = canGrow ? WORKERS_ASKED_BEFORE_GROWING : Integer.MAX_VALUE;
      if (!idle.worthWaitingFor() || !engine.workers.anyAboutToMakeRoom(asked, idleHelps)) {
        return attempt(task, overdraft, true);
      }
      pause(round);
      if (attempt(task, overdraft, false)) {
        return true;
      }
    }
    engine.workers.ignoreLingering();
    return attempt(task, overdraft, true);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The worker that is awaited may need this processor.
  private void pause(int round) {
    if (round < SPIN_ROUNDS && engine.spinning.isAllowed()) {
      Backoff.spin(SPINS_PER_ROUND);
      return;
    }
    if (round < YIELD_ROUNDS) {
      Thread.yield();
      return;
    }
    boolean interrupted = Thread.interrupted(); // Or the nap would be none.
    LockSupport.parkNanos(this, NAP_NANOS);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** One try, without waiting. Only with {@code mayGrow} does it go beyond the core size. */
  private boolean attempt(Runnable task, int overdraft, boolean mayGrow) {
    Scheduling scheduling = engine.scheduling;
    if (scheduling == null) {
      return line(task, overdraft, mayGrow);
    }
    return task instanceof TimerJob<?> timer
        ? scheduling.admit(timer)
        : scheduling.admit((Job<?>) task, job -> line(job, overdraft, mayGrow));
  }

  private boolean line(Runnable task, int overdraft, boolean mayGrow) {
    Lanes.Member member = Job.member(task);
    if (member == null) {
      return place(task, overdraft, mayGrow);
    }
    if (engine.lanes.join(member, overdraft, () -> place(task, overdraft, mayGrow))) {
      return true;
    }
    if (!queue.hasTask()) {
      return false;
    }
    // A follower cannot use a thread, but a thread can make room for it.
    engine.workers.signal();
    return mayGrow && engine.workers.start(null, engine.config.max) && tryAdmit(task, overdraft);
  }

  private boolean place(Runnable task, int overdraft, boolean mayGrow) {
    long word = runState.word();
    Config config = engine.config;
    if (!isRunning(word)) {
      return false;
    }
    int size = workers(word);
    if (size < config.core && engine.workers.start(task, config.core)) {
      return true;
    }
    if (config.threadsFirst && size < config.max) {
      if (idle.handOff(task) || (mayGrow && engine.workers.start(task, config.max))) {
        return true;
      }
      if (!mayGrow) {
        return false;
      }
    }
    return enqueue(task, overdraft) || placeBesideFullQueue(task, mayGrow);
  }

  /** Queues a task and sees to it that a thread will take it. */
  boolean enqueue(Runnable task, int overdraft) {
    if (queue.offer(task, overdraft)) {
      return idle.wakeOne() || keepsQueued(task);
    }
    engine.lifecycle.tryTerminate(); // A user's queue may have held the task for a moment.
    return false;
  }

  /** For a queued task that no idle worker covers. Takes it back if the pool can have no thread. */
  boolean keepsQueued(Runnable task) {
    if (engine.workers.startIfWilling()) {
      return true;
    }
    boolean takenBack = queue.remove(task); // It fails if a thread came after all.
    engine.placeFreed();
    return !takenBack;
  }

  private boolean placeBesideFullQueue(Runnable task, boolean mayGrow) {
    if (engine.isClosed()) {
      return false;
    }
    if (queue.hasTask()) {
      engine.workers.signal(); // An idle worker takes the queued tasks first.
    } else if (idle.handOff(task)) {
      return true;
    }
    return mayGrow && engine.workers.start(task, engine.config.max);
  }

  RejectedExecutionException refusal(String why, @Nullable Throwable cause) {
    return new RejectedExecutionException(
        "Pool '" + engine.name + "' rejected a task: " + why, cause);
  }

  void countRejection() {
    rejected.increment();
  }

  long rejectedCount() {
    return rejected.sum();
  }
}
