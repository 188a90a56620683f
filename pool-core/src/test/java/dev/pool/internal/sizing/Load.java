package dev.pool.internal.sizing;

import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * What simulated tasks do: each holds one of some permits (processors or connections), then waits.
 *
 * @param slowdown by what factor the wait grows with so many calls in flight
 * @param mostCalls beyond this many calls in flight, a call fails fast
 * @param lengths draws the factor by which one task is longer than the mean
 */
record Load(
    String name,
    int permits,
    double holdMillis,
    double waitMillis,
    IntToDoubleFunction slowdown,
    int mostCalls,
    ToDoubleFunction<SplittableRandom> lengths) {
  private static final int ANY = Integer.MAX_VALUE;

  static final Load COMPUTES = holds("computes", 2, 0.25, 0);
  static final Load WAITS = waits(20);
  static final Load BOTH = holds("computes, then waits", 2, 0.25, 5);
  static final Load CONNECTIONS = connections(20, 5);
  static final Load SLOWS = service("slows down", 5, calls -> 1 + Math.pow(calls / 32.0, 2));
  static final Load COLLAPSES =
      service("collapses", 5, calls -> Math.pow(Math.max(1, calls / 32.0), 3));
  static final Load FAILS = new Load("fails fast", ANY, 0, 5, calls -> 1, 32, random -> 1);

  static Load waits(double millis) {
    return holds("waits " + millis + " ms", ANY, 0, millis);
  }

  static Load connections(int count, double millis) {
    return holds(count + " connections for " + millis + " ms", count, millis, 0);
  }

  static Load holds(String name, int permits, double holdMillis, double waitMillis) {
    return new Load(name, permits, holdMillis, waitMillis, calls -> 1, ANY, random -> 1);
  }

  static Load service(String name, double millis, IntToDoubleFunction slowdown) {
    return new Load(name, ANY, 0, millis, slowdown, ANY, random -> 1);
  }

  double millis() {
    return holdMillis + waitMillis;
  }

  /** Log-normal lengths: one task in a hundred takes ten times the median. */
  Load varied() {
    return with("varied", random -> Math.exp(random.nextGaussian() - 0.5));
  }

  Load with(String label, ToDoubleFunction<SplittableRandom> drawn) {
    return new Load(
        name + ", " + label, permits, holdMillis, waitMillis, slowdown, mostCalls, drawn);
  }

  @Override
  public String toString() {
    return name;
  }
}
