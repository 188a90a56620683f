package dev.pool.internal.sizing;

/**
 * What a pool achieved at one limit. Sizes and rates are compared as natural logarithms, so that a
 * difference is a ratio: 0.1 is a tenth more, and 0.69 is twice as much.
 *
 * @param runNanos the mean length of a run
 * @param successShare the share of runs that did not fail, but at least that of one run
 * @param variance how uncertain the logarithm of the throughput is
 * @param standing whether tasks waited throughout, rather than now and then
 * @param fruitless whether every run failed
 */
record Sample(
    int limit,
    double runNanos,
    double successShare,
    double variance,
    boolean standing,
    boolean fruitless) {
  double size() {
    return Math.log(limit);
  }

  double length() {
    return Math.log(runNanos);
  }

  /** The thread time that one success takes. */
  private double cost() {
    return Math.log(runNanos / successShare);
  }

  /** The rate of successes while all threads are at work. */
  double throughput() {
    return size() - cost();
  }

  /** The throughput, marked down for failures: a thread that only adds failures does harm. */
  double merit() {
    return throughput() + Math.log(successShare);
  }

  /** Returns the standard error of a difference between the two. */
  double chanceBeside(Sample other) {
    return Math.sqrt(variance + other.variance);
  }

  boolean failsMoreThan(Sample other) {
    double failedShare = 1 - (successShare + other.successShare) / 2;
    double chance = 3 * chanceBeside(other) * Math.sqrt(failedShare);
    return Math.log(other.successShare / successShare) > 0.02 + chance;
  }

  /**
   * Whether the load has changed by at least so much since the earlier sample. Whatever a task
   * waits for, more threads do not make it quicker and fewer do not make it slower.
   */
  boolean contradicts(Sample earlier, double least) {
    double slower = cost() - earlier.cost();
    // Had nothing changed, this sample would be about as certain as the earlier one.
    double expected = Math.min(variance, 2 * earlier.variance);
    double bar = Math.max(least, 0.1 + 4 * Math.sqrt(expected + earlier.variance));
    return slower > bar ? limit <= earlier.limit : slower < -bar && limit >= earlier.limit;
  }
}
