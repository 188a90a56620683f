package dev.pool.internal.base;

import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.ThreadLink;

/** Keeps a pool from terminating while a thread that is no worker may call the user's code. */
public final class Holds {
  private final RunState runState;
  private final PoolEvents events;
  private final Chain<ThreadLink> holders = new Chain<>();

  public Holds(RunState runState, PoolEvents events) {
    this.runState = runState;
    this.events = events;
  }

  public void during(Runnable work) {
    ThreadLink self = new ThreadLink();
    synchronized (this) {
      holders.addLast(self);
    }
    runState.hold();
    try {
      work.run();
    } finally {
      synchronized (this) {
        holders.remove(self);
      }
      runState.releaseHold();
      events.mayHaveDrained();
    }
  }

  public synchronized boolean isHeldByCurrentThread() {
    for (ThreadLink holder = holders.first(); holder != null; holder = holders.after(holder)) {
      if (holder.thread == Thread.currentThread()) {
        return true;
      }
    }
    return false;
  }
}
