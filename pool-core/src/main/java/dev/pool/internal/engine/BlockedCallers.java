package dev.pool.internal.engine;

import dev.pool.internal.timer.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;

/**
 * Callers that wait for room. Each freed place wakes the one that has waited longest, which then
 * tries again like any newcomer.
 */
final class BlockedCallers {
  private static final class Caller {
    final Thread thread = Thread.currentThread();
    volatile boolean signalled;
  }

  private final Engine engine;
  private final Deque<Caller> callers = new ArrayDeque<>();
  private volatile boolean anyWaiting;

  /** Room that is of no use to a keyed task may suit the next caller, so then all are woken. */
  private int keyedCallers;

  BlockedCallers(Engine engine) {
    this.engine = engine;
  }

  /** Returns whether the task was admitted before the time was up or the pool shut down. */
  boolean await(Runnable task, long patience) throws InterruptedException {
    long deadline = Clock.in(patience);
    int keyed = Job.member(task) == null ? 0 : 1;
    Caller self = new Caller();
    synchronized (this) {
      keyedCallers += keyed;
      callers.addLast(self);
      anyWaiting = true;
    }
    boolean admitted = false;
    try {
      // Always try after joining the line, or room freed just before would wake nobody.
      admitted = engine.admission.tryAdmit(task, 0);
      while (!admitted && !engine.isClosed() && sleep(self, deadline)) {
        rejoin(self);
        admitted = engine.admission.tryAdmit(task, 0);
      }
      return admitted;
    } finally {
      leave(self, keyed);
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

  private synchronized void leave(Caller self, int keyed) {
    keyedCallers -= keyed;
    if (self.signalled) {
      signal(); // The wake-up that this caller no longer needs belongs to the next.
    } else {
      callers.remove(self);
      anyWaiting = !callers.isEmpty();
    }
  }

  /** Says that there may be room for one more task. */
  void signal() {
    if (anyWaiting) {
      wake(false);
    }
  }

  void signalAll() {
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
    anyWaiting = !callers.isEmpty();
  }
}
