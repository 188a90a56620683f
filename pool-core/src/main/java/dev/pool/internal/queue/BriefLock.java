package dev.pool.internal.queue;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections of a few nanoseconds. It keeps no list of waiters, so unlocking is one plain
 * store. Neither fair nor reentrant. A class extends it to have the lock on its own cache line.
 *
 * <p>Two threads that take it in turns spend their time fetching each other's data. So one that
 * meets a thread in full flow leaves the lock to it for a slice of time.
 */
public class BriefLock {
  private static final long FIRST_PAUSE_NANOS = 500;
  private static final long SLICE_NANOS = 16_000;

  /** A thread that takes the lock at least this often is in full flow. */
  private static final long FLOW_NANOS = 250;

  private static final long NAP_NANOS = 10_000;
  private static final AtomicIntegerFieldUpdater<BriefLock> TURNS =
      AtomicIntegerFieldUpdater.newUpdater(BriefLock.class, "turns");

  /** Grows by one with each lock and unlock: odd means held. */
  private volatile int turns;

  public final void lock() {
    if (!tryLock(turns)) {
      awaitTurn();
    }
  }

  private boolean tryLock(int seen) {
    return (seen & 1) == 0 && TURNS.compareAndSet(this, seen, seen + 1);
  }

  private void awaitTurn() {
    int seen = turns;
    for (long pause = FIRST_PAUSE_NANOS; pause < SLICE_NANOS; pause *= 2) {
      Backoff.stayAway(pause);
      int before = seen;
      seen = turns;
      if ((seen - before) / 2 <= pause / FLOW_NANOS && tryLock(seen)) {
        return;
      }
    }
    boolean napped = false;
    while (!tryLock(seen)) {
      Backoff.stayAway(FIRST_PAUSE_NANOS);
      int before = seen;
      seen = turns;
      // A holder that does not move has lost its processor, or has much to do. A virtual thread may
      // hold another of these locks, and once off its carrier might never get one back.
      if (seen == before && !Backoff.isOnVirtualThread()) {
        LockSupport.parkNanos(this, NAP_NANOS);
        napped = true;
        seen = turns;
      }
    }
    if (napped) {
      // The nap may have used up a wake-up that was meant for this thread's next park.
      LockSupport.unpark(Thread.currentThread());
    }
  }

  public final void unlock() {
    TURNS.lazySet(this, turns + 1);
  }
}
