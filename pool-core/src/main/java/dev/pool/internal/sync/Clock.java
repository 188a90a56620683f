package dev.pool.internal.sync;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;

/** Nanoseconds on a scale that starts at zero, so that times compare directly and can saturate. */
public final class Clock {
  /** The time that never comes. */
  public static final long NEVER = Long.MAX_VALUE;

  /** The length of a wait that has no limit. It ends at {@link #NEVER}. */
  public static final long FOREVER = Long.MAX_VALUE;

  private static final long ORIGIN = System.nanoTime();

  private Clock() {}

  public static long now() {
    return System.nanoTime() - ORIGIN;
  }

  /** Returns the time that is {@code delay} after {@code time}; a negative delay counts as none. */
  public static long after(long time, long delay) {
    long sum = time + Math.max(0, delay);
    return sum < 0 ? NEVER : sum;
  }

  public static long in(long delay) {
    return delay == FOREVER ? NEVER : after(now(), delay);
  }

  /** Converts, saturating where the duration is too long. */
  public static long nanos(Duration time) {
    return NANOSECONDS.convert(time);
  }
}
