package dev.pool.internal.worker;

import dev.pool.internal.queue.TaskQueue;
import dev.pool.internal.sync.Chain;
import dev.pool.internal.sync.Clock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Callers that wait for room. Each freed place wakes the one that has waited longest, which then
 * tries again like any newcomer. Those that wait for something else, such as their key, stand in a
 * side line, where only {@link #signalAll} reaches them from here.
 */
public final class BlockedCallers {
  private static final class Caller extends Chain.Link {
    final Thread thread = Thread.currentThread();
    volatile boolean signalled;
  }

  /** Stands for one caller in a side line. */
  private static final class Aside extends Chain.Link {
    final BlockedCallers line;

    Aside(BlockedCallers line) {
      this.line = line;
    }
  }

  private final TaskQueue queue;
  private final Chain<Aside> asides = new Chain<>();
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

  /** As {@link #await}, in a side line, whose callers all wait for the same thing. */
  public boolean awaitIn(BlockedCallers line, BooleanSupplier attempt, long patience)
      throws InterruptedException {
    Aside self = new Aside(line);
    synchronized (this) {
      asides.addLast(self);
    }
    try {
      return line.await(attempt, false, patience);
    } finally {
      synchronized (this) {
        asides.remove(self);
      }
      // This caller may leave room unused, or be the last whom this line's owner has woken.
      line.signal();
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

  public synchronized void signalAll() {
    wake(true);
    for (Aside aside = asides.first(); aside != null; aside = asides.after(aside)) {
      aside.line.wake(true);
    }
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
