package dev.pool.internal.timer;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections of a few nanoseconds. It keeps no list of waiters, so unlocking is one plain
 * store; a thread that finds it held sleeps briefly and tries again. Neither fair nor reentrant.
 */
final class BriefLock {
  private static final int TRIES_PER_NAP = 4;
  private static final long NAP_NANOS = 10_000;

  private final AtomicInteger held = new AtomicInteger();

  void lock() {
    for (int tries = 1; !held.compareAndSet(0, 1); tries++) {
      if (tries == 1 || tries % TRIES_PER_NAP == 0) {
        LockSupport.parkNanos(this, NAP_NANOS);
      } else {
        Thread.onSpinWait();
      }
    }
  }

  void unlock() {
    held.setRelease(0);
  }
}
