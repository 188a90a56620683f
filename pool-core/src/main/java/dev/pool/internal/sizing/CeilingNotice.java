package dev.pool.internal.sizing;

import java.util.concurrent.TimeUnit;

/** Says when to log that max-size holds a pool back: if that lasts, and at most once an hour. */
final class CeilingNotice {
  private static final long LASTING = TimeUnit.SECONDS.toNanos(10);
  private static final long QUIET = TimeUnit.HOURS.toNanos(1);

  private long dueAt = Long.MAX_VALUE;
  private long quietUntil;

  boolean isDue(Reason reason, long now) {
    dueAt = reason == Reason.CEILING ? Math.min(dueAt, now + LASTING) : Long.MAX_VALUE;
    if (now < dueAt || now < quietUntil) {
      return false;
    }
    quietUntil = now + QUIET;
    return true;
  }
}
