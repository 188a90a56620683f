package dev.pool.internal.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Writes times for messages, in the form that settings use. */
final class Durations {
  private Durations() {}

  static String format(Duration time) {
    long nanos = Config.nanos(time);
    if (nanos % TimeUnit.SECONDS.toNanos(1) == 0) {
      return time.toSeconds() + "s";
    }
    return nanos % TimeUnit.MILLISECONDS.toNanos(1) == 0 ? time.toMillis() + "ms" : nanos + "ns";
  }
}
