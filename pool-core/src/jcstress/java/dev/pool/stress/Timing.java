package dev.pool.stress;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pool.ThreadPool;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/** Waits that keep their processor, since parking is far coarser than the gaps under test. */
final class Timing {
  /** What takes longer counts as never. jcstress itself gives up after 30 seconds. */
  private static final long PATIENCE = SECONDS.toNanos(10);

  private static final long NANOS_BEFORE_YIELDING = 20_000;

  private Timing() {}

  /** Waits for a random time, so that over many samples a call meets each step of its rival. */
  static void stagger(long mostNanos) {
    // Squared, because most gaps lie early.
    double share = ThreadLocalRandom.current().nextDouble();
    long end = System.nanoTime() + (long) (share * share * mostNanos);
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
  }

  /** Returns whether the condition came true. It leaves the thread's interrupt status alone. */
  @SuppressWarnings("ThreadPriorityCheck") // The awaited thread may need this very processor.
  static boolean eventually(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waited = System.nanoTime() - start;
      if (waited > PATIENCE) {
        return false;
      } else if (waited > NANOS_BEFORE_YIELDING) {
        Thread.yield();
      }
    }
    return true;
  }

  /** Waits for a step that the race builds on, and fails the test if it never comes. */
  static void await(String step, BooleanSupplier condition) {
    if (!eventually(condition)) {
      throw new AssertionError("Waited in vain until " + step);
    }
  }

  static String ending(ThreadPool pool) {
    return eventually(pool::isTerminated) ? "terminated" : "never terminated";
  }
}
