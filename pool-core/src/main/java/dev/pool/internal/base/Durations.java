package dev.pool.internal.base;

import dev.pool.internal.sync.Clock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Writes times for messages, in the form that settings use. */
public final class Durations {
  private Durations() {}

  public static String format(Duration time) {
    long nanos = Clock.nanos(time);
    if (nanos % TimeUnit.SECONDS.toNanos(1) == 0) {
      return time.toSeconds() + "s";
    }
    return nanos % TimeUnit.MILLISECONDS.toNanos(1) == 0 ? time.toMillis() + "ms" : nanos + "ns";
  }
}
