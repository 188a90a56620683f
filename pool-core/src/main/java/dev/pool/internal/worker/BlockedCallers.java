package dev.pool.internal.worker;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Callers that wait for room. Each freed place wakes the one that has waited longest, which then
 * tries again like any newcomer.
 */
public final class BlockedCallers {
  private static final class Caller extends Chain.Link {
    final Thread thread = Thread.currentThread();
    volatile boolean signalled;
  }

  private final TaskQueue queue;
  private final Chain<Caller> callers = new Chain<>();
  private volatile boolean anyWaiting;

  /** Room that is of no use to a keyed task may suit the next caller, so then all are woken. */
  private int keyedCallers;

  public BlockedCallers(TaskQueue queue) {
    this.queue = queue;
  }

  /** Returns whether an attempt succeeded before the time was up or the pool shut down. */
  public boolean await(BooleanSupplier attempt, boolean keyed, long patience)
      throws InterruptedException {
    long deadline = Clock.in(patience);
    Caller self = new Caller();
    synchronized (this) {
      keyedCallers += keyed ? 1 : 0;
      callers.addLast(self);
      anyWaiting = true;
    }
    boolean failed = true;
    try {
      // Always try after joining the line, or room freed just before would wake nobody.
      boolean admitted = attempt.getAsBoolean();
      while (!admitted && !queue.isClosed() && sleep(self, deadline)) {
        rejoin(self);
        admitted = attempt.getAsBoolean();
      }
      failed = false;
      return admitted;
    } finally {
      leave(self, keyed, failed);
    }
  }

  private boolean sleep(Caller self, long deadline) throws InterruptedException {
    while (true) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      long left = deadline - Clock.now();
      if (left <= 0 || self.signalled) {
        return left > 0;
      }
      LockSupport.parkNanos(this, left);
    }
  }

  private synchronized void rejoin(Caller self) {
    self.signalled = false;
    callers.addFirst(self);
    anyWaiting = true;
  }

  private synchronized void leave(Caller self, boolean keyed, boolean failed) {
    keyedCallers -= keyed ? 1 : 0;
    callers.remove(self);
    anyWaiting = callers.size() > 0;
    if (self.signalled || failed) {
      signal(); // A wake-up that this caller did not use belongs to the next.
    }
  }

  /** Says that there may be room for one more task. */
  public void signal() {
    if (anyWaiting) {
      wake(false);
    }
  }

  public void signalAll() {
    wake(true);
  }

  private synchronized void wake(boolean all) {
    for (Caller caller = callers.poll(); caller != null; caller = callers.poll()) {
      caller.signalled = true;
      LockSupport.unpark(caller.thread);
      if (!all && keyedCallers == 0) {
        break;
      }
    }
    anyWaiting = callers.size() > 0;
  }
}
