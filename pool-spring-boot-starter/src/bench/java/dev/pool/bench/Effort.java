package dev.pool.bench;

/** How long a workload is measured. A round gives each contender one fresh JVM. */
record Effort(int rounds, int warmUpMillis, int measureMillis) {
  Effort {
    if (rounds < 1 || warmUpMillis < 2 || measureMillis < 1) {
      throw new IllegalArgumentException("Use at least --rounds 1, --warm-up 2 and --time 1.");
    }
  }

  String describe() {
    String count = rounds == 1 ? "1 round" : rounds + " rounds";
    return count + " of " + warmUpMillis + " ms warm-up and " + measureMillis + " ms measurement";
  }
}
