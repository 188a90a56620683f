package dev.pool.internal.monitor;

import dev.pool.internal.sync.Backoff;
import dev.pool.internal.sync.Clock;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Waits for a moment at which several pools, which may hand each other work, are all idle. */
public final class Rest {
  /** A manual clock waits here after each timer, and the shortest nap outlasts a small task. */
  private static final long SPIN_NANOS = 100_000;

  private static final long LOOK_NANOS = 500;
  private static final long LONGEST_NAP_NANOS = 5_000_000;

  private Rest() {}

  /** Returns whether that moment came in time. */
  public static boolean await(List<Gauges> pools, long patience) throws InterruptedException {
    long start = Clock.now();
    while (!holds(pools)) {
      long waited = Clock.now() - start;
      if (Thread.interrupted()) {
        throw new InterruptedException();
      } else if (waited >= patience) {
        return false;
      } else if (waited < SPIN_NANOS) {
        Backoff.stayAway(LOOK_NANOS);
      } else {
        LockSupport.parkNanos(Math.min(waited / 4, LONGEST_NAP_NANOS));
      }
    }
    return true;
  }

  private static boolean holds(List<Gauges> pools) {
    // Two rounds of looks, with no work done from before the first until after the second. With
    // one:
    //   this thread: finds pool A idle
    //   pool B:      gives A a task, and goes idle
    //   this thread: finds pool B idle
    long before = workDone(pools);
    boolean atFirstLook = eachIsAtRest(pools);
    return atFirstLook && eachIsAtRest(pools) && workDone(pools) == before;
  }

  private static boolean eachIsAtRest(List<Gauges> pools) {
    return pools.stream().allMatch(Gauges::isAtRest);
  }

  private static long workDone(List<Gauges> pools) {
    return pools.stream().mapToLong(Gauges::workDone).sum();
  }
}
