package dev.pool.internal.worker;

import static dev.pool.internal.sync.Clock.FOREVER;

import dev.pool.internal.base.PoolEvents;
import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.ThreadTraits;
import dev.pool.internal.task.JobRunner;
import dev.pool.internal.timer.Notifier;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What a worker's thread does from its start to its end: find a task, run it, or leave. */
public final class WorkerLoop {
  private final RunState runState;
  private final TaskQueue queue;
  private final IdleWorkers idle;
  private final Workers workers;
  private final Retirement retirement;
  private final BlockedCallers blocked;
  private final JobRunner runner;
  private final Loans loans;
  private final Roster roster;
  private final Notifier notifier;
  private final PoolEvents events;
  private final AtomicLong rescued = new AtomicLong();

  public WorkerLoop(
      RunState runState,
      TaskQueue queue,
      IdleWorkers idle,
      Workers workers,
      Retirement retirement,
      BlockedCallers blocked,
      JobRunner runner,
      Loans loans,
      Roster roster,
      Notifier notifier,
      PoolEvents events) {
    this.runState = runState;
    this.queue = queue;
    this.idle = idle;
    this.workers = workers;
    this.retirement = retirement;
    this.blocked = blocked;
    this.runner = runner;
    this.loans = loans;
    this.roster = roster;
    this.notifier = notifier;
    this.events = events;
  }

  public void run(Worker worker) {
    boolean crashed = true;
    try {
      workers.began();
      while (!serve(worker)) {
        Backoff.afterError();
      }
      crashed = false;
    } finally {
      Roster.forgetIdentity();
      Thread.interrupted();
      workers.ended(worker, crashed);
    }
  }

  /** Returns false after a full heap, in which a thread that took its place could not start. */
  private boolean serve(Worker worker) {
    try {
      roster.identify(worker);
      ThreadTraits traits = new ThreadTraits();
      // An error may have come between two tasks of a key.
      runFound(worker, worker.stint.take(worker), traits);
      while (runFound(worker, next(worker), traits)) {
        if (!worker.spare) {
          runQueued(worker, traits);
        }
      }
      return true;
    } catch (VirtualMachineError noRoom) {
      return false;
    }
  }

  private @Nullable Runnable next(Worker worker) {
    worker.becomeFree();
    if (!worker.spare) {
      return search(worker);
    }
    Runnable lentTo = loans.nextFor(worker);
    if (lentTo != null) {
      rescued.incrementAndGet();
    }
    return lentTo;
  }

  private boolean runFound(Worker worker, @Nullable Runnable task, ThreadTraits traits) {
    if (task == null) {
      return false;
    }
    worker.becomeBusy();
    worker.berth.handed = null;
    worker.forgetLastEnd();
    traits.restore(); // It may have stood in for the notifier.
    runTask(worker, task, traits);
    return true;
  }

  /** The hot loop: runs tasks for as long as there are any and nothing else needs thought. */
  private void runQueued(Worker worker, ThreadTraits traits) {
    while (RunState.isRunningWithin(runState.word(), runState.config().max)) {
      long completed = worker.completed();
      if ((completed & Pace.SAMPLE_MASK) == 0) {
        worker.becomeFree();
        if (notifier.untilStandIn() == 0 || idle.stepAside(worker)) {
          return;
        }
      }
      Runnable task = queue.poll();
      if (task == null) {
        return;
      }
      worker.becomeBusy();
      blocked.signal();
      runTask(worker, task, traits);
    }
  }

  /** Runs a task, and those of its key that the worker is given after it. */
  private void runTask(Worker worker, Runnable first, ThreadTraits traits) {
    for (Runnable task = first; task != null; task = worker.stint.take(worker)) {
      worker.becomeBusy();
      // An interrupt left by the last task is not for this one, but one sent by shutdownNow is.
      // Clear first and look second, or the clearing could swallow that of shutdownNow.
      Thread.interrupted();
      if (runState.isStopped()) {
        Thread.currentThread().interrupt();
      }
      runner.runOnWorker(task, worker);
      traits.restore();
    }
    if (worker.hasRelatives() || worker.hasLent) {
      loans.taskEnded(worker);
    }
  }

  /** Returns a task, having woken the next worker if more wait; or null once off the count. */
  private @Nullable Runnable search(Worker worker) {
    Berth berth = worker.berth;
    while (true) {
      Runnable task = berth.handed;
      if (task == null) {
        notifier.standIn();
      }
      long word = runState.word();
      if (task == null
          && (retirement.mustLeave(word)
              || (berth.timedOut && retirement.mayRetire(worker, word)))) {
        if (notifier.untilStandIn() != FOREVER && RunState.workers(word) == 1) {
          Backoff.afterError(); // The last thread stays for the stranded chores.
        } else if (runState.changeWorkers(word, -1) && !staysAfterAll()) {
          return null;
        }
        berth.timedOut &= !queue.hasTask();
        continue;
      }
      berth.timedOut = false;
      if (task == null) {
        task = idle.await(worker);
      }
      if (task != null) {
        berth.timedOut = false;
        blocked.signal();
        events.workArrived();
        // Two callers may both have counted on this worker while it searched.
        if (queue.hasTask()) {
          workers.signal();
        }
        return task;
      }
    }
  }

  private boolean staysAfterAll() {
    // Look once more after leaving the count. Otherwise:
    //   worker: finds the queue empty and decides to retire
    //   caller: adds a task, sees a worker, starts none
    //   worker: ends, and the task waits for ever
    return queue.hasTask() && workers.reserve(runState.config().willingSize, false);
  }

  /** Returns how many tasks have run on spares. */
  public long rescuedCount() {
    return rescued.get();
  }
}
