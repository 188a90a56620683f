package dev.pool.internal.admission;

import dev.pool.internal.base.RunState;
import dev.pool.internal.base.Spinning;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Clock;
import dev.pool.internal.task.Tasks;
import dev.pool.internal.worker.IdleWorkers;
import dev.pool.internal.worker.Roster;
import dev.pool.internal.worker.Workers;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides whether a pool is really full. A task passes these stages until one takes it:
 *
 * <ol>
 *   <li>{@link Intake} makes a first try, which starts no thread beyond the core size.
 *   <li>{@link #tryPatiently} tries again while any worker has no task, since that one is moments
 *       from making room. It spins, then yields, then naps. So N threads and a queue of C always
 *       take N + C tasks.
 *   <li>With every worker busy, it makes a last try, which may grow the pool.
 *   <li>{@link RejectedTask} asks the policy, which may come back to the second stage.
 * </ol>
 *
 * <p>Each try is one call of the {@link Backlog}, and {@link Placement} says where it looks.
 */
public final class Admission {
  private static final int SPIN_ROUNDS = 4;
  private static final int YIELD_ROUNDS = 32;
  private static final int SPINS_PER_ROUND = 16;
  private static final long NAP_NANOS = 50_000;

  /** An idle worker that has not come by then has no processor or carrier. */
  private static final long WAKE_UP_NANOS = 1_000_000;

  /** Only a slow listener or handler keeps a free worker this long. */
  private static final long LONGEST_WAIT_NANOS = 333_000_000;

  private final RunState runState;
  private final TaskQueue queue;
  private final Backlog backlog;
  private final IdleWorkers idle;
  private final Roster roster;
  private final Workers workers;
  private final Spinning spinning;
  private final FullKeys fullKeys;

  public Admission(
      RunState runState,
      TaskQueue queue,
      Backlog backlog,
      IdleWorkers idle,
      Roster roster,
      Workers workers,
      Spinning spinning,
      FullKeys fullKeys) {
    this.runState = runState;
    this.queue = queue;
    this.backlog = backlog;
    this.idle = idle;
    this.roster = roster;
    this.workers = workers;
    this.spinning = spinning;
    this.fullKeys = fullKeys;
  }

  boolean tryPatiently(Runnable task, int overdraft) {
    long since = 0;
    for (int round = 0; !queue.isClosed(); round++) {
      if (!isRoomComing(task)) {
        return tryLast(task, overdraft);
      }
      pause(round);
      if (backlog.admit(task, overdraft, false)) {
        return true;
      }
      // By the clock, since one yield of a virtual thread can take any time.
      long now = Clock.now();
      since = round == 0 ? now : since;
      if (now - since >= WAKE_UP_NANOS) {
        idle.handOffQueued();
      }
      if (now - since >= LONGEST_WAIT_NANOS) {
        roster.ignoreLingering();
        return tryLast(task, overdraft);
      }
    }
    return false;
  }

  private boolean isRoomComing(Runnable task) {
    if (fullKeys.isBehindRunningTask(task)) {
      return false;
    }

    // An idle worker counts even beside an empty queue, if the task could use it. Otherwise:
    //   this caller:    sees idle workers and room, so prepares its last try
    //   another caller: fills the queue
    //   this caller:    is refused while those workers wake up
    boolean idleHelps = queue.hasTask() || backlog.idleWorkerHelps(task);

    return idle.worthWaitingFor() && (isLastWorkerComing() || roster.anyAboutToMakeRoom(idleHelps));
  }

  private boolean isLastWorkerComing() {
    // A worker is counted before it is on the roster. Without this look:
    //   another thread: counts the pool's last worker, which it starts for the queue
    //   this caller:    finds all workers on the roster busy, and is refused
    int counted = runState.workers();
    return counted >= runState.config().max && counted > roster.size();
  }

  private boolean tryLast(Runnable task, int overdraft) {
    FullKeys.forgetRefusal(task);
    if (backlog.admit(task, overdraft, true)) {
      return true;
    }
    // A task behind its key cannot use a new thread, but that thread can make room for it.
    // One key's flood is no reason to grow, though.
    return Tasks.key(task) != null
        && !FullKeys.refused(task)
        && queue.hasTask()
        && workers.start(null, runState.config().max)
        && tryPatiently(task, overdraft);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The worker that is awaited may need this processor.
  private void pause(int round) {
    if (round < SPIN_ROUNDS && spinning.isAllowed()) {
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
}
