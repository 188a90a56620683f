package dev.pool.internal.sizing;

/**
 * Adds up the readings of a stretch of time with one limit. The length of a run comes from Little's
 * law, as thread time over runs, so no clock is read per task.
 */
final class Slot {
  /** The share of the time in which tasks must wait for the backlog to count as standing. */
  private static final double STANDING = 0.8;

  /** Even a sample of countless tasks is off by about 2%, from all else that the machine does. */
  private static final double LEAST_VARIANCE = 0.0004;

  private static final int FEWEST_BUSY_READINGS = 4;
  private static final int FEW_RUNS = 16;

  final int limit;
  private final int busyAtStart;

  /** Runs against thread time. Unlike their ratio, it is not upset by tasks in lockstep. */
  private final Slope progress = new Slope();

  private int busy;
  private int busyReadings;
  private double nanos;
  private double pressedNanos;
  private double threadNanos;
  private long ended;
  private long failed;

  Slot(int limit, int busy) {
    this.limit = limit;
    this.busyAtStart = Math.min(limit, busy);
  }

  /** The limit {@code inForce} is higher than the slot's own if it has crept up since. */
  void add(Reading before, Reading now, int inForce) {
    if (before.busy() > inForce && nanos == 0) {
      return; // Surplus threads are still finishing their tasks.
    }
    double passed = (double) (now.nanos() - before.nanos());
    double worked = passed * (before.busy() + now.busy()) / 2;
    busy = now.busy();
    busyReadings += busy > 0 ? 1 : 0;
    nanos += passed;
    pressedNanos += now.wanted() ? passed : 0;
    threadNanos += worked;
    ended += now.ended() - before.ended();
    failed += now.failed() - before.failed();
    progress.add(threadNanos, (double) ended, worked);
  }

  /** Whether it has not begun, because the threads have yet to come down to the limit. */
  boolean isEmpty() {
    return nanos == 0;
  }

  /** Whether the limit made any task wait. */
  boolean wasPressed() {
    return pressedNanos > 0;
  }

  private boolean isStanding() {
    return pressedNanos >= STANDING * nanos;
  }

  /** Returns how many runs have ended for each thread. */
  double rounds() {
    return (double) ended / limit;
  }

  /** Whether enough runs have ended to judge by, and no burst is cut in two. */
  boolean isTelling() {
    boolean whole =
        busyReadings >= FEWEST_BUSY_READINGS && 4L * Math.abs(busy - busyAtStart) <= ended;
    return rounds() >= 1 && (isStanding() || whole);
  }

  /** Whether runs of this length should have ended by now, even in lockstep. */
  boolean hasOutlasted(double runNanos) {
    return isStanding() && nanos >= 2 * runNanos;
  }

  /** Whether it can be judged by, even if it was not planned for tasks of this length. */
  boolean isRipe() {
    return isTelling() && (!isStanding() || rounds() >= (ended < FEW_RUNS ? 4 : 2));
  }

  Sample sample() {
    double runs = (double) Math.max(1, ended);
    double successes = (double) Math.max(1, ended - failed);
    boolean standing = isStanding();
    boolean fitted = standing && progress.value() > 0 && rounds() >= 2;
    double unseen = standing ? 0 : 1.0 / Math.max(1, busyReadings);
    return new Sample(
        limit,
        Math.max(1, fitted ? 1 / progress.value() : threadNanos / runs),
        successes / runs,
        1 / successes + unseen * unseen + LEAST_VARIANCE,
        standing,
        ended > 0 && failed >= ended);
  }
}
