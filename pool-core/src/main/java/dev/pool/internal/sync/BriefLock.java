package dev.pool.internal.sync;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections of a few nanoseconds. Unlocking is one store and wakes nobody. Neither fair
 * nor reentrant. A class extends it to have the lock on its own cache line.
 *
 * <p>Two threads that take it in turns spend their time fetching each other's data. So one that
 * meets a thread in full flow leaves the lock to it for a slice of time.
 */
public class BriefLock {
  public static final int FREE = 0;
  private static final int HELD = 1;

  private static final long FIRST_PAUSE_NANOS = 500;
  private static final long SLICE_NANOS = 16_000;

  /** A thread that takes the lock at least this often is in full flow. */
  private static final long FLOW_NANOS = 250;

  private static final long NAP_NANOS = 10_000;
  private static final AtomicIntegerFieldUpdater<BriefLock> STATE =
      AtomicIntegerFieldUpdater.newUpdater(BriefLock.class, "state");

  /**
   * The holder unlocks by setting this to {@link #FREE}. There is no method for that: while a
   * {@code StackOverflowError} unwinds, the call could overflow too, and leave the lock held.
   */
  public volatile int state;

  /** How often it has been taken. Waiters read it racily, only to choose how to wait. */
  private int turns;

  public final void lock() {
    if (!STATE.compareAndSet(this, FREE, HELD)) {
      awaitTurn();
    }
    turns++;
  }

  /** Takes the lock if it is free now. */
  public final boolean lockIfFree() {
    boolean locked = tryLock();
    if (locked) {
      turns++;
    }
    return locked;
  }

  private boolean tryLock() {
    return state == FREE && STATE.compareAndSet(this, FREE, HELD);
  }

  private void awaitTurn() {
    if (Backoff.isOnVirtualThread()) {
      // It neither blocks nor naps. It may hold another of these locks, and once off its carrier
      // would hold that one until a carrier is free again.
      poll(false);
      return;
    }
    // One at a time. Hundreds that polled would keep a preempted holder from its processor.
    synchronized (this) {
      poll(true);
    }
  }

  private void poll(boolean mayNap) {
    for (long pause = FIRST_PAUSE_NANOS; pause < SLICE_NANOS; pause *= 2) {
      if (turnsDuring(pause) <= pause / FLOW_NANOS && tryLock()) {
        return;
      }
    }
    while (!tryLock()) {
      if (turnsDuring(FIRST_PAUSE_NANOS) == 0 && state == HELD && mayNap) {
        napUntilItMoves(); // The holder has lost its processor, or has much to do.
      }
    }
  }

  private int turnsDuring(long pause) {
    int before = turns;
    Backoff.stayAway(pause);
    return turns - before;
  }

  private void napUntilItMoves() {
    boolean interrupted = false;
    for (int before = turns; state == HELD && turns == before; ) {
      interrupted |= Thread.interrupted(); // Or the nap would be none.
      LockSupport.parkNanos(this, NAP_NANOS);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    // A nap may have used up a wake-up that was meant for this thread's next park.
    LockSupport.unpark(Thread.currentThread());
  }
}
