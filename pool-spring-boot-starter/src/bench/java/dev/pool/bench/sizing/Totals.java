package dev.pool.bench.sizing;

/** What a contender has done up to a moment, or between two. */
record Totals(long nanos, long successes, long failures, long runNanos) {
  Totals since(Totals start) {
    return new Totals(
        nanos - start.nanos,
        successes - start.successes,
        failures - start.failures,
        runNanos - start.runNanos);
  }

  double throughput() {
    return successes * 1e9 / nanos;
  }

  /** The mean number of threads inside a task. */
  double threads() {
    return (double) runNanos / nanos;
  }

  /** Throughput per unit of run time, which falls when threads only wait for each other. */
  double power() {
    return throughput() * successes / Math.max(1, runNanos);
  }
}
