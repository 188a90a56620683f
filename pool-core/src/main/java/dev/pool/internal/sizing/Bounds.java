package dev.pool.internal.sizing;

/** The lowest and the highest limit. */
record Bounds(int floor, int ceiling) {
  int clamp(double size) {
    return (int) Math.max(floor, Math.min(ceiling, Math.round(size)));
  }

  /** Returns the size times {@code e^step}: at least one thread away, if the bounds allow. */
  int step(int size, double step) {
    double scaled = size * Math.exp(step);
    return clamp(step > 0 ? Math.max(scaled, size + 1.0) : Math.min(scaled, size - 1.0));
  }

  /** Whether fewer halvings lead from here to the floor than doublings to the ceiling. */
  boolean isLow(int size) {
    return (long) size * size <= 2L * floor * ceiling;
  }
}
