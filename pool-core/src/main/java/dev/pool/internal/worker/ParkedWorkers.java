package dev.pool.internal.worker;

import dev.pool.internal.base.RunState;
import dev.pool.internal.base.Spinning;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The wake-up protocol for the built-in queues. Waking a thread costs as much as hundreds of small
 * tasks, so a caller wakes nobody while one of two workers covers the queue:
 *
 * <ul>
 *   <li>the <b>spinner</b>, which has just run out of tasks and polls for a moment;
 *   <li>the <b>lookout</b>, which has been woken and not yet taken a task. If the running workers
 *       keep up without it, it naps and looks again instead of joining them.
 * </ul>
 *
 * <p>Either gives up its role first and looks at the queue second, and whoever takes a task after
 * waiting wakes the next lookout if more are queued. The other idle workers park on a stack. The
 * top one is woken first, so that those at the bottom stay idle and retire. Nothing here allocates.
 */
public final class ParkedWorkers implements IdleWorkers {
  private static final AtomicIntegerFieldUpdater<ParkedWorkers> SPINNERS =
      AtomicIntegerFieldUpdater.newUpdater(ParkedWorkers.class, "spinners");

  private final RunState runState;
  private final TaskQueue queue;
  private final Retirement retirement;
  private final Spinning spinning;
  private final BlockedCallers blocked;
  private final Pace pace;
  private volatile int spinners;

  // Written under this object's lock.
  private final Chain<Berth> stack = new Chain<>();
  private volatile @Nullable Berth lookout;
  private volatile int count;
  private volatile @Nullable Berth top;

  public ParkedWorkers(
      RunState runState,
      TaskQueue queue,
      Retirement retirement,
      Spinning spinning,
      BlockedCallers blocked) {
    this.runState = runState;
    this.queue = queue;
    this.retirement = retirement;
    this.spinning = spinning;
    this.blocked = blocked;
    this.pace = new Pace(queue);
  }

  @Override
  public boolean wakeOne() {
    return lookout != null || spinners > 0 || (count > 0 && appointLookout());
  }

  private boolean appointLookout() {
    Berth chosen;
    synchronized (this) {
      chosen = top;
      if (lookout != null || chosen == null) {
        return lookout != null;
      }
      appoint(chosen);
    }
    LockSupport.unpark(chosen.thread);
    return true;
  }

  private synchronized void appoint(Berth worker) {
    worker.calledAt = Math.min(worker.calledAt, pace.start(worker.sample));
    lookout = worker;
  }

  @Override
  public boolean handOff(Runnable task) {
    return count > 0 && handToTop(task);
  }

  @Override
  public void handOffQueued() {
    if (count > 0) {
      handToTop(null);
    }
  }

  /** Hands over this task, or without one the queue's next. */
  private boolean handToTop(@Nullable Runnable given) {
    Berth chosen;
    synchronized (this) {
      chosen = top;
      Runnable task = chosen == null || given != null ? given : queue.poll();
      if (chosen == null || task == null) {
        return false;
      }
      chosen.calledAt = Clock.now();
      chosen.handed = task;
      unlink(chosen);
    }
    LockSupport.unpark(chosen.thread);
    return true;
  }

  @Override
  public boolean waitsInQueue() {
    return false;
  }

  @Override
  public @Nullable Runnable await(Worker self) {
    Berth worker = self.berth;
    boolean handsOff = runState.config().handsOff(runState.workers());
    long streak = self.completed() - worker.streakStart;
    worker.streakStart += streak;
    long budget = spinning.workerBudget(worker.spins, streak);
    Runnable task = budget > 0 && !handsOff ? spinOnQueue(budget, streak) : null;
    if (task == null) {
      task = queue.poll();
    }
    if (task != null) {
      return task;
    }
    long since = Clock.now();
    push(worker);
    blocked.signal();
    if (budget > 0 && handsOff) {
      // Callers look for a worker on the stack, so it waits there, for as long as it is on top.
      spinOnTop(worker, Clock.in(budget));
    }
    sleep(worker, since);
    worker.spins = Spinning.wouldHavePaid(worker.calledAt - since, budget > 0 && !handsOff);
    task = worker.handed;
    return task != null || runState.isStopped() ? task : queue.poll();
  }

  @Override
  public boolean stepAside(Worker self) {
    Berth worker = self.berth;
    if (!pace.isInTheWay(worker.sample)) {
      return false;
    }
    synchronized (this) {
      if (runState.workers() - count < 2) {
        return false;
      }
      push(worker);
      appoint(worker);
    }
    sleep(worker, Clock.now());
    return true;
  }

  private void spinOnTop(Berth worker, long deadline) {
    boolean inTime = true;
    while (inTime && worker.handed == null && lookout != worker && top == worker) {
      inTime = Spinning.spinBefore(deadline);
    }
  }

  private @Nullable Runnable spinOnQueue(long budget, long streak) {
    if (spinners > 0 || !SPINNERS.compareAndSet(this, 0, 1)) {
      return null;
    }
    try {
      return Spinning.poll(queue, budget, streak);
    } finally {
      spinners = 0;
    }
  }

  /** Returns, with the worker off the stack, once it has something to do. */
  private void sleep(Berth worker, long since) {
    parkUntilNeeded(worker, since);
    synchronized (this) {
      if (worker.idle) {
        unlink(worker);
      }
    }
  }

  private void parkUntilNeeded(Berth worker, long since) {
    while (worker.handed == null && !retirement.mustWake()) {
      if (lookout == worker) {
        long nap = pace.nap(worker.sample, runState.workers() - count);
        if (nap > 0) {
          Thread.interrupted();
          LockSupport.parkNanos(this, nap);
          continue;
        }
        if (queue.hasTask()) {
          return;
        }
        resign(worker);
      }
      // Look once more, now that callers can see this worker is idle and covers nothing. Otherwise:
      //   worker: finds the queue empty
      //   caller: adds a task, sees no idle worker or a spinner, wakes nobody
      //   worker: parks, and the task waits for ever
      if (queue.hasTask() && volunteer(worker)) {
        continue;
      }
      long deadline = Clock.after(since, retirement.keepAlive());
      Thread.interrupted();
      long wakeTime = Math.min(deadline, Clock.in(retirement.longestSleep()));
      if (wakeTime == Clock.NEVER) {
        LockSupport.park(this);
      } else if (deadline > Clock.now()) {
        LockSupport.parkNanos(this, wakeTime - Clock.now());
      } else {
        worker.timedOut = true;
        return;
      }
    }
  }

  private synchronized void push(Berth worker) {
    stack.addFirst(worker);
    top = worker;
    worker.calledAt = Clock.NEVER;
    count++; // First, so that whoever sees this worker idle does not find the stack empty.
    worker.idle = true;
    // A napping lookout relies on running workers, and this may have been the last of them.
    lookout = null;
  }

  /** Makes the worker the lookout; false if another one covers the queue. */
  private synchronized boolean volunteer(Berth worker) {
    if (lookout == null && worker.idle) {
      appoint(worker);
    }
    return lookout == worker;
  }

  private synchronized void resign(Berth worker) {
    if (lookout == worker) {
      lookout = null;
    }
  }

  private synchronized void unlink(Berth worker) {
    stack.remove(worker);
    top = stack.first();
    worker.idle = false;
    count--;
    resign(worker);
  }

  @Override
  public synchronized void wakeAll() {
    for (Berth worker = top; worker != null; worker = stack.after(worker)) {
      LockSupport.unpark(worker.thread);
    }
  }

  @Override
  public synchronized void wakeToLeave() {
    if (top != null) {
      LockSupport.unpark(top.thread);
    }
  }

  @Override
  public boolean worthWaitingFor() {
    return true;
  }

  @Override
  public int count() {
    return count;
  }
}
