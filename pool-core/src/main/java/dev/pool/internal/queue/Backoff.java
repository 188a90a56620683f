package dev.pool.internal.queue;

/** Keeps a thread off a contended cache line for a moment, so that the winner can use it. */
final class Backoff {
  private static final int FIRST_SPINS = 32;
  private static final int MOST_DOUBLINGS = 4;

  private Backoff() {}

  static void afterLostRace(int earlierLosses) {
    for (int spins = FIRST_SPINS << Math.min(earlierLosses, MOST_DOUBLINGS); spins > 0; spins--) {
      Thread.onSpinWait();
    }
  }
}
