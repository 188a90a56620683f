package dev.pool.internal.worker;

import dev.pool.internal.base.RunState;
import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.BriefLock;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The idle workers, and which of them is the lookout. The top one is woken first, so that those at
 * the bottom stay idle and retire. Each method is one atomic step, and none allocates.
 *
 * <p>The lock is no monitor, for which a virtual thread would leave its carrier.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // Only under the lock.
final class IdleStack extends BriefLock {
  private final Pace pace;

  // Written under the lock.
  private final Chain<Berth> stack = new Chain<>();
  private volatile @Nullable Berth top;
  private volatile @Nullable Berth lookout;
  private volatile int count;

  IdleStack(Pace pace) {
    this.pace = pace;
  }

  int count() {
    return count;
  }

  @Nullable Berth top() {
    return top;
  }

  @Nullable Berth lookout() {
    return lookout;
  }

  void push(Berth worker) {
    lock();
    try {
      link(worker);
    } finally {
      state = FREE;
    }
  }

  /** Makes a running worker the lookout, unless it is the last of the pool's to run. */
  boolean pushAsLookout(Berth worker, RunState runState) {
    lock();
    try {
      if (runState.workers() - count < 2) {
        return false;
      }
      link(worker);
      appoint(worker);
      return true;
    } finally {
      state = FREE;
    }
  }

  /** Wakes the top worker as the lookout if there is none. Returns whether there is one. */
  boolean wakeLookout() {
    Berth chosen;
    lock();
    try {
      chosen = top;
      if (lookout != null || chosen == null) {
        return lookout != null;
      }
      appoint(chosen);
    } finally {
      state = FREE;
    }
    LockSupport.unpark(chosen.thread);
    return true;
  }

  /** Wakes a worker that is not the lookout. It covers nothing, and takes a task if one is left. */
  void wakeHelper() {
    Berth chosen;
    lock();
    try {
      chosen = top != null && top == lookout ? stack.after(top) : top;
      if (chosen == null) {
        return;
      }
      chosen.calledAt = pace.start(chosen.sample);
      unlink(chosen);
    } finally {
      state = FREE;
    }
    LockSupport.unpark(chosen.thread);
  }

  /** Hands the top worker this task, or without one the queue's next. */
  boolean handToTop(@Nullable Runnable given, TaskQueue queue) {
    Berth chosen;
    lock();
    try {
      chosen = top;
      Runnable task = chosen == null || given != null ? given : queue.poll();
      if (chosen == null || task == null) {
        return false;
      }
      chosen.calledAt = Clock.now();
      chosen.handed = task;
      unlink(chosen);
    } finally {
      state = FREE;
    }
    LockSupport.unpark(chosen.thread);
    return true;
  }

  /** Makes an idle worker the lookout; false if another one is. */
  boolean volunteer(Berth worker) {
    lock();
    try {
      if (lookout == null && worker.isIdle()) {
        appoint(worker);
      }
      return lookout == worker;
    } finally {
      state = FREE;
    }
  }

  void resign(Berth worker) {
    lock();
    try {
      if (lookout == worker) {
        lookout = null;
      }
    } finally {
      state = FREE;
    }
  }

  /** Takes a worker off the stack, unless whoever woke it has. */
  void remove(Berth worker) {
    if (!worker.isIdle()) {
      return;
    }
    lock();
    try {
      if (worker.isIdle()) {
        unlink(worker);
      }
    } finally {
      state = FREE;
    }
  }

  /** Unparks the topmost workers, and leaves them on the stack. */
  void unpark(int most) {
    if (count == 0) {
      return; // One that is pushed now looks at the pool before it parks.
    }
    lock();
    try {
      Berth worker = top;
      for (int left = most; worker != null && left > 0; left--, worker = stack.after(worker)) {
        LockSupport.unpark(worker.thread);
      }
    } finally {
      state = FREE;
    }
  }

  private void appoint(Berth worker) {
    worker.calledAt = Math.min(worker.calledAt, pace.start(worker.sample));
    lookout = worker;
  }

  private void link(Berth worker) {
    stack.addFirst(worker);
    top = worker;
    worker.calledAt = Clock.NEVER;
    count++; // First, so that whoever sees this worker idle does not find the stack empty.
    worker.setIdle(true);
    // A napping lookout relies on running workers, and this may have been the last of them.
    lookout = null;
  }

  private void unlink(Berth worker) {
    stack.remove(worker);
    top = stack.first();
    count--;
    if (lookout == worker) {
      lookout = null;
    }
    // Last, since the worker may go on at once, and must not count on itself as the lookout.
    worker.setIdle(false);
  }
}
