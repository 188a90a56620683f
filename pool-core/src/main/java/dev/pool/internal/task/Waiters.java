package dev.pool.internal.task;

import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.ThreadLink;
import java.util.concurrent.locks.LockSupport;

/** The threads parked on one future. */
final class Waiters {
  private final Chain<ThreadLink> parked = new Chain<>();

  /** Once set, the chain is frozen, so that it can be walked without the lock. */
  private boolean released;

  synchronized ThreadLink join() {
    ThreadLink waiter = new ThreadLink();
    if (!released) {
      parked.addLast(waiter);
    }
    return waiter;
  }

  synchronized void leave(ThreadLink waiter) {
    if (!released) {
      parked.remove(waiter);
    }
  }

  /** Unparks all, and returns whether there were any. */
  boolean releaseAll() {
    synchronized (this) {
      released = true;
    }
    boolean any = parked.size() > 0;
    for (ThreadLink waiter = parked.poll(); waiter != null; waiter = parked.poll()) {
      LockSupport.unpark(waiter.thread);
    }
    return any;
  }
}
