package dev.pool.internal.sync;

import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a thread off a contended cache line for a moment, so that the winner can use it.
 *
 * <p>With more threads than processors it is best to yield, because the thread that waits for this
 * processor may be the one that can get on. But beside a thread that computes, a yield costs a
 * whole time slice. After such a one, nobody yields for a hundred times as long.
 */
public final class Backoff {
  private static final int FIRST_SPINS = 32;
  private static final int MOST_DOUBLINGS = 4;
  private static final long DEAR_YIELD_NANOS = 500_000;
  private static final long LONGEST_COUNTED_NANOS = 10_000_000;
  private static final int PENALTY = 100;
  private static final long ERROR_NAP_NANOS = 10_000_000;

  /** For the whole JVM, since the load is the machine's. */
  private static volatile long yieldsAgainAt = System.nanoTime();

  private Backoff() {}

  /** By name, because Java 17 has no other word for it. */
  public static boolean isOnVirtualThread() {
    try {
      return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    } catch (VirtualMachineError noRoomForTheName) {
      return false; // The answer only chooses how to wait.
    }
  }

  public static void afterLostRace(int earlierLosses) {
    spin(FIRST_SPINS << Math.min(earlierLosses, MOST_DOUBLINGS));
  }

  /** Pauses for less time than workers need to empty a full queue of this size. */
  public static void whileWorkersMakeRoom(int capacity) {
    spin(Math.min(FIRST_SPINS, Math.max(FIRST_SPINS / 4, capacity / 8)));
  }

  /** Pauses before a step is tried again that met a full heap or could not start a thread. */
  public static void afterError() {
    Thread.interrupted();
    LockSupport.parkNanos(ERROR_NAP_NANOS);
  }

  public static void spin(int times) {
    for (int spin = 0; spin < times; spin++) {
      Thread.onSpinWait();
    }
  }

  /** Waits without parking. A virtual thread stays on its carrier. */
  public static void stayAway(long nanos) {
    long start = System.nanoTime();
    do {
      if (isOnVirtualThread() || !yieldIfCheap()) {
        Thread.onSpinWait();
      }
    } while (System.nanoTime() - start < nanos);
  }

  /** Returns whether it yielded. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static boolean yieldIfCheap() {
    long start = System.nanoTime();
    if (start - yieldsAgainAt < 0) {
      return false;
    }
    Thread.yield();
    long took = System.nanoTime() - start;
    if (took > DEAR_YIELD_NANOS) {
      yieldsAgainAt = start + PENALTY * Math.min(took, LONGEST_COUNTED_NANOS);
    }
    return true;
  }
}
