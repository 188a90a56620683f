package dev.pool.spring.metrics;

import dev.pool.PoolStats;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets the meters of one scrape share a snapshot. Micrometer does not say when a scrape begins, so
 * a new one is assumed when a meter asks again or a few milliseconds have passed.
 */
final class SharedStats {
  static final long MAX_AGE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  private final Supplier<PoolStats> source;
  private final LongSupplier nanoClock;
  private final Set<ToDoubleFunction<PoolStats>> served = new HashSet<>();
  private @Nullable PoolStats snapshot;
  private long takenAt;

  SharedStats(Supplier<PoolStats> source, LongSupplier nanoClock) {
    this.source = source;
    this.nanoClock = nanoClock;
  }

  synchronized double read(ToDoubleFunction<PoolStats> meter) {
    long now = nanoClock.getAsLong();
    if (snapshot == null || served.contains(meter) || now - takenAt > MAX_AGE_NANOS) {
      snapshot = source.get();
      takenAt = now;
      served.clear();
    }
    served.add(meter);
    return meter.applyAsDouble(snapshot);
  }
}
