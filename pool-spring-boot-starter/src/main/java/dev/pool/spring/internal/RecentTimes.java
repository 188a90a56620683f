package dev.pool.spring.internal;

import dev.pool.ThreadPool;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** The wait and run times of each pool's latest tasks, which the meters note for the endpoint. */
public final class RecentTimes {
  private record Key(ThreadPool pool, String kind) {}

  private final Map<Key, TimeRing> times = new ConcurrentHashMap<>();

  public LongConsumer recorder(ThreadPool pool, String kind) {
    return ring(pool, kind);
  }

  private TimeRing ring(ThreadPool pool, String kind) {
    return times.computeIfAbsent(new Key(pool, kind), key -> new TimeRing());
  }

  /** Returns the mean and the longest time, or nothing if none was noted. */
  public Map<String, Double> summary(ThreadPool pool, String kind) {
    LongSummaryStatistics nanos = ring(pool, kind).times().summaryStatistics();
    Map<String, Double> summary = new LinkedHashMap<>();
    if (nanos.getCount() > 0) {
      summary.put("meanMillis", millis(nanos.getAverage()));
      summary.put("maxMillis", millis((double) nanos.getMax()));
    }
    return summary;
  }

  private static double millis(double nanos) {
    return Math.rint(nanos / 1e3) / 1e3;
  }
}
