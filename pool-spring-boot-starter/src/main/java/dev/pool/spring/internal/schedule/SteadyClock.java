package dev.pool.spring.internal.schedule;

import java.time.Instant;
import java.time.InstantSource;

/** A time that begins at the epoch and goes on evenly, however the wall clock is set. */
final class SteadyClock implements InstantSource {
  private final long start = System.nanoTime();

  @Override
  public Instant instant() {
    return Instant.EPOCH.plusNanos(System.nanoTime() - start);
  }
}
