package dev.pool.internal.admission;

import dev.pool.internal.base.Config;
import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.task.Job;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Workers;

/**
 * One try, without waiting, to find a task a place. In order: behind its key, on a core thread, in
 * the queue, on an idle thread, on an extra thread. With threads-first the queue comes last.
 *
 * <p>If a try throws, the task is nowhere. Once the task has its place, nothing here throws.
 */
public final class Placement {
  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Workers workers;
  private final Lanes lanes;
  private final PoolEvents events;

  public Placement(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Workers workers,
      Lanes lanes,
      PoolEvents events) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.workers = workers;
    this.lanes = lanes;
    this.events = events;
  }

  /** Only with {@code mayGrow} does it start a thread beyond the core size. */
  public boolean place(Runnable task, int overdraft, boolean mayGrow) {
    return Tasks.key(task) == null
        ? placeOnThreadOrInQueue(task, overdraft, mayGrow)
        : placeKeyed((Job<?>) task, overdraft, mayGrow);
  }

  private boolean placeKeyed(Job<?> job, int overdraft, boolean mayGrow) {
    boolean hasItsThreads = runState.workers() >= runState.config().willingSize;
    Lanes.Joined joined = hasItsThreads ? lanes.joinOrQueue(job, overdraft) : Lanes.Joined.UNPLACED;
    if (joined == Lanes.Joined.BEHIND_OTHERS) {
      return true;
    }
    if (joined == Lanes.Joined.QUEUED) {
      if (idle.wakeOne() || keepsQueued(job)) {
        return true;
      }
      lanes.leave(job);
    } else if (joined == Lanes.Joined.UNPLACED
        && lanes.join(job, overdraft, () -> placeOnThreadOrInQueue(job, overdraft, mayGrow))) {
      return true;
    }
    if (queue.hasTask()) {
      workers.signal(); // A follower cannot use a thread, but a thread can make room for it.
    }
    return false;
  }

  private boolean placeOnThreadOrInQueue(Runnable task, int overdraft, boolean mayGrow) {
    long word = runState.word();
    Config config = runState.config();
    if (!RunState.isRunning(word)) {
      return false;
    }
    int size = RunState.workers(word);
    boolean wouldBeKept = size < config.mostKept;
    if (size < config.core
        && (wouldBeKept || idle.count() == 0)
        && workers.start(task, config.core)) {
      return true;
    }
    if (config.threadsFirst && size < config.max) {
      if (handToIdleWorker(task) || (mayGrow && workers.start(task, config.max))) {
        return true;
      }
      if (!mayGrow) {
        return false;
      }
    }
    return enqueue(task, overdraft) || placeBesideFullQueue(task, mayGrow);
  }

  private boolean handToIdleWorker(Runnable task) {
    return idle.handOff(task) || (idle.waitsInQueue() && enqueue(task, 0));
  }

  /** Queues a task and sees to it that a thread will take it. */
  private boolean enqueue(Runnable task, int overdraft) {
    if (queue.offer(task, overdraft)) {
      return idle.wakeOne() || keepsQueued(task);
    }
    events.mayHaveDrained(); // A user's queue may have held the task for a moment.
    return false;
  }

  /** For a queued task that no idle worker covers. Takes it back if the pool can have no thread. */
  boolean keepsQueued(Runnable task) {
    if (workers.startIfWilling()) {
      return true;
    }
    boolean takenBack = queue.remove(task); // It fails if a thread came after all.
    events.placeFreed();
    return !takenBack;
  }

  private boolean placeBesideFullQueue(Runnable task, boolean mayGrow) {
    if (queue.isClosed()) {
      return false;
    }
    if (queue.hasTask()) {
      workers.signal(); // An idle worker takes the queued tasks first.
    } else if (handToIdleWorker(task)) {
      return true;
    }
    return mayGrow && workers.start(task, runState.config().max);
  }
}
