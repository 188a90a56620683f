package dev.pool.internal.sizing;

/**
 * Cuts the time of day into slots, which come in cycles of four: a lower limit, a higher one, and
 * two of rest.
 *
 * <p>Replicas that share a database each gain by taking a larger share of it, so probes at times of
 * their own would race to the ceiling. Slots are a power of two long and counted from the epoch, so
 * replicas with like tasks probe together and see what one pool would see.
 */
record Rhythm(long slotNanos) {
  static final Rhythm QUICKEST = new Rhythm(1L << 27);

  private static final int CYCLE = 4;
  private static final int TASK_LENGTHS_PER_SLOT = 3;
  private static final int READINGS_PER_SLOT = 16;
  private static final double LONGEST_SLOT = 1e15;

  enum Beat {
    LOW,
    HIGH,
    /** The slot that follows the high one. */
    VERDICT,
    REST
  }

  static Rhythm forTasksOf(double runNanos, long wallNanos) {
    double least = Math.min(LONGEST_SLOT, TASK_LENGTHS_PER_SLOT * runNanos);
    long nearest = Math.max(QUICKEST.slotNanos, Long.highestOneBit((long) (least * Math.sqrt(2))));
    // Replicas on the two sides of a threshold are out of step, so it moves every eight cycles.
    double shift = Math.floorDiv(wallNanos, 8 * CYCLE * nearest) % 2 == 0 ? 0.8 : 1.2;
    return new Rhythm(least * shift < (double) nearest ? nearest : 2 * nearest);
  }

  /** Returns the beat of the slot whose start is nearest to this time. */
  Beat beat(long wallNanos) {
    return Beat.values()[Math.floorMod(number(wallNanos), CYCLE)];
  }

  boolean isOddCycle(long wallNanos) {
    return Math.floorMod(number(wallNanos), 2 * CYCLE) >= CYCLE;
  }

  private long number(long wallNanos) {
    return Math.floorDiv(wallNanos + slotNanos / 2, slotNanos);
  }

  /** Returns when that slot ends, on the clock that never steps. */
  long end(Reading now) {
    return now.nanos() + (number(now.wallNanos()) + 1) * slotNanos - now.wallNanos();
  }

  long betweenReadings() {
    return Math.min(slotNanos, 4 * QUICKEST.slotNanos) / READINGS_PER_SLOT;
  }
}
