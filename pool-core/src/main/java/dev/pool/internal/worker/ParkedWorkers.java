package dev.pool.internal.worker;

import dev.pool.internal.base.RunState;
import dev.pool.internal.base.Spinning;
import dev.pool.internal.queue.TaskQueue;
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
 * waiting wakes the next lookout if more are queued. If the running workers have fallen behind, it
 * wakes two, so that a pool reaches its full width in logarithmic time. Nothing here allocates.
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
  final IdleStack stack;
  private volatile int spinners;

  /** The worker that last stopped waiting. It races, and only steers a guess. */
  private @Nullable Berth latest;

  public ParkedWorkers(
      RunState runState,
      TaskQueue queue,
      Retirement retirement,
      Spinning spinning,
      BlockedCallers blocked) {
    this(
        runState,
        queue,
        retirement,
        spinning,
        blocked,
        new Pace(queue::progress, Clock::now, Spinning.PROCESSORS));
  }

  ParkedWorkers(
      RunState runState,
      TaskQueue queue,
      Retirement retirement,
      Spinning spinning,
      BlockedCallers blocked,
      Pace pace) {
    this.runState = runState;
    this.queue = queue;
    this.retirement = retirement;
    this.spinning = spinning;
    this.blocked = blocked;
    this.pace = pace;
    this.stack = new IdleStack(pace);
  }

  @Override
  public boolean wakeOne() {
    return stack.lookout() != null || spinners > 0 || (stack.count() > 0 && stack.wakeLookout());
  }

  @Override
  public boolean handOff(Runnable task) {
    return stack.count() > 0 && stack.handToTop(task, queue);
  }

  @Override
  public void handOffQueued() {
    if (stack.count() > 0) {
      stack.handToTop(null, queue);
    }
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
      return begin(worker, task);
    }
    if (retirement.keepAlive(self) == 0) {
      worker.timedOut = true;
      return null;
    }
    long since = Clock.now();
    stack.push(worker);
    blocked.signal();
    if (budget > 0 && handsOff) {
      // Callers look for a worker on the stack, so it waits there, for as long as it is on top.
      spinOnTop(worker, Clock.in(budget));
    }
    sleep(self, since);
    worker.spins = Spinning.wouldHavePaid(worker.calledAt - since, budget > 0 && !handsOff);
    task = worker.handed;
    return begin(worker, task != null || runState.isStopped() ? task : takeOnceWoken(worker));
  }

  /** Takes a task, and if the running workers have fallen behind, leaves two woken in its place. */
  @Nullable Runnable takeOnceWoken(Berth worker) {
    int others = runState.workers() - stack.count() - 1;
    boolean behind = others > 0 && stack.count() > 1 && !pace.keepUp(worker.sample, others, true);
    Runnable task = queue.poll();
    if (behind && queue.hasTask()) {
      stack.wakeHelper();
      if (stack.lookout() == null) {
        stack.wakeLookout();
      } else {
        stack.wakeHelper();
      }
    }
    return task;
  }

  private @Nullable Runnable begin(Berth worker, @Nullable Runnable task) {
    if (latest != worker) {
      latest = worker;
    }
    return task;
  }

  @Override
  public boolean stepAside(Worker self) {
    Berth worker = self.berth;
    if (!pace.isInTheWay(worker.sample) || !stack.pushAsLookout(worker, runState)) {
      return false;
    }

    sleep(self, Clock.now());
    return true;
  }

  private void spinOnTop(Berth worker, long deadline) {
    boolean inTime = true;
    while (inTime && stack.lookout() != worker && stack.top() == worker) {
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
  private void sleep(Worker self, long since) {
    parkUntilNeeded(self, since);
    stack.remove(self.berth);
  }

  private void parkUntilNeeded(Worker self, long since) {
    Berth worker = self.berth;
    while (worker.isIdle() && !retirement.mustWake()) {
      if (stack.lookout() == worker) {
        long nap =
            pace.nap(
                worker.sample,
                runState.workers() - stack.count(),
                queue.hasTask(),
                mayBeDisplaced(latest));
        if (nap > 0) {
          Thread.interrupted();
          LockSupport.parkNanos(this, nap);
          continue;
        }
        if (queue.hasTask()) {
          return;
        }
        stack.resign(worker);
      }
      // Look once more, now that callers can see this worker is idle and covers nothing. Otherwise:
      //   worker: finds the queue empty
      //   caller: adds a task, sees no idle worker or a spinner, wakes nobody
      //   worker: parks, and the task waits for ever
      if (queue.hasTask() && stack.volunteer(worker)) {
        continue;
      }
      long deadline = Clock.after(since, retirement.keepAlive(self));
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

  private static boolean mayBeDisplaced(@Nullable Berth worker) {
    Thread thread = worker == null ? null : worker.thread;
    return thread != null && thread.getState() == Thread.State.RUNNABLE;
  }

  @Override
  public void wakeAll() {
    stack.unpark(Integer.MAX_VALUE);
  }

  @Override
  public void wakeToLeave() {
    stack.unpark(1);
  }

  @Override
  public boolean worthWaitingFor() {
    return true;
  }

  @Override
  public int count() {
    return stack.count();
  }
}
