package dev.pool.internal.engine;

import dev.pool.internal.timer.Clock;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The wake-up protocol for the pool's own queues. Waking a thread costs as much as hundreds of
 * small tasks, so a caller wakes nobody while one of two workers covers the queue:
 *
 * <ul>
 *   <li>the <b>spinner</b>, which has just run out of tasks and polls for a moment;
 *   <li>the <b>lookout</b>, which has been woken and not yet taken a task. If the running workers
 *       keep up without it, it naps and looks again instead of joining them.
 * </ul>
 *
 * <p>Either gives up its role first and looks at the queue second, and whoever takes a task after
 * waiting wakes the next lookout if more are queued. The other idle workers park on a stack. The
 * top one is woken first, so that those at the bottom stay idle and retire.
 */
final class ParkedWorkers implements IdleWorkers {
  private static final AtomicIntegerFieldUpdater<ParkedWorkers> SPINNERS =
      AtomicIntegerFieldUpdater.newUpdater(ParkedWorkers.class, "spinners");

  private final Engine engine;
  private final Pace pace;
  private volatile int spinners;

  // Written under this object's lock.
  private volatile @Nullable Worker lookout;
  private volatile int count;
  private volatile @Nullable Worker top;

  ParkedWorkers(Engine engine) {
    this.engine = engine;
    this.pace = new Pace(engine);
  }

  @Override
  public boolean wakeOne() {
    return lookout != null || spinners > 0 || (count > 0 && appointLookout());
  }

  private boolean appointLookout() {
    Worker chosen;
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

  private synchronized void appoint(Worker worker) {
    pace.start(worker);
    worker.calledAt = Math.min(worker.calledAt, worker.lookedAt);
    lookout = worker;
  }

  @Override
  public boolean handOff(Runnable task) {
    if (count == 0) {
      return false;
    }
    Worker chosen;
    synchronized (this) {
      chosen = top;
      if (chosen == null) {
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
  public @Nullable Runnable await(Worker worker) {
    boolean handsOff = engine.config.handsOff(engine.runState.workers());
    long streak = worker.endStreak();
    long budget = engine.spinning.workerBudget(worker.spins, streak);
    Runnable task = budget > 0 && !handsOff ? spinOnQueue(budget, streak) : null;
    if (task == null) {
      task = engine.queue.poll();
    }
    if (task != null) {
      return task;
    }
    long since = Clock.now();
    push(worker);
    engine.blocked.signal();
    if (budget > 0 && handsOff) {
      // Callers look for a worker on the stack, so it waits there, for as long as it is on top.
      Spinning.spinUntil(() -> worker.handed != null || lookout == worker || top != worker, budget);
    }
    sleep(worker, since);
    worker.spins = Spinning.wouldHavePaid(worker.calledAt - since, budget > 0 && !handsOff);
    task = worker.handed;
    return task != null || engine.runState.isStopped() ? task : engine.queue.poll();
  }

  @Override
  public boolean stepAside(Worker worker) {
    if (!pace.isInTheWay(worker)) {
      return false;
    }
    synchronized (this) {
      if (engine.runState.workers() - count < 2) {
        return false;
      }
      push(worker);
      appoint(worker);
    }
    sleep(worker, Clock.now());
    return true;
  }

  private @Nullable Runnable spinOnQueue(long budget, long streak) {
    if (spinners > 0 || !SPINNERS.compareAndSet(this, 0, 1)) {
      return null;
    }
    try {
      return Spinning.poll(engine.queue, budget, streak);
    } finally {
      spinners = 0;
    }
  }

  /** Returns, with the worker off the stack, once it has something to do. */
  private void sleep(Worker worker, long since) {
    parkUntilNeeded(worker, since);
    synchronized (this) {
      if (worker.idle) {
        unlink(worker);
      }
    }
  }

  private void parkUntilNeeded(Worker worker, long since) {
    while (worker.handed == null && !engine.dispatch.mustLeave(engine.runState.word())) {
      if (lookout == worker) {
        long nap = pace.nap(worker, engine.runState.workers() - count);
        if (nap > 0) {
          Thread.interrupted();
          LockSupport.parkNanos(this, nap);
          continue;
        }
        if (engine.queue.hasTask()) {
          return;
        }
        resign(worker);
      }
      // Look once more, now that callers can see this worker is idle and covers nothing. Otherwise:
      //   worker: finds the queue empty
      //   caller: adds a task, sees no idle worker or a spinner, wakes nobody
      //   worker: parks, and the task waits for ever
      if (engine.queue.hasTask() && volunteer(worker)) {
        continue;
      }
      long deadline = Clock.after(since, engine.dispatch.keepAlive());
      Thread.interrupted();
      if (deadline == Clock.NEVER) {
        LockSupport.park(this);
      } else if (deadline > Clock.now()) {
        LockSupport.parkNanos(this, deadline - Clock.now());
      } else {
        worker.timedOut = true;
        return;
      }
    }
  }

  private synchronized void push(Worker worker) {
    worker.below = top;
    if (top != null) {
      top.above = worker;
    }
    top = worker;
    worker.calledAt = Clock.NEVER;
    count++; // First, so that whoever sees this worker idle does not find the stack empty.
    worker.idle = true;
    // A napping lookout relies on running workers, and this may have been the last of them.
    lookout = null;
  }

  /** Makes the worker the lookout; false if another one covers the queue. */
  private synchronized boolean volunteer(Worker worker) {
    if (lookout == null && worker.idle) {
      appoint(worker);
    }
    return lookout == worker;
  }

  private synchronized void resign(Worker worker) {
    if (lookout == worker) {
      lookout = null;
    }
  }

  private synchronized void unlink(Worker worker) {
    if (worker.above == null) {
      top = worker.below;
    } else {
      worker.above.below = worker.below;
    }
    if (worker.below != null) {
      worker.below.above = worker.above;
    }
    worker.above = null;
    worker.below = null;
    worker.idle = false;
    count--;
    resign(worker);
  }

  @Override
  public synchronized void wakeAll() {
    for (Worker worker = top; worker != null; worker = worker.below) {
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
