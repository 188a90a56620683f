package dev.pool.spring.internal;

import dev.pool.ThreadPool;
import java.util.LinkedHashMap;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** The wait and run times of each pool's latest tasks, which the meters note for the endpoint. */
public final class RecentTimes {
  private static final int KEPT = 256;

  private record Key(ThreadPool pool, String kind) {}

  /** Each time is kept plus one, so that 0 is an empty place. */
  private final Map<Key, AtomicLongArray> times = new ConcurrentHashMap<>();

  /** A new time takes a random place, so that the workers share no counter. */
  public LongConsumer recorder(ThreadPool pool, String kind) {
    AtomicLongArray kept =
        times.computeIfAbsent(new Key(pool, kind), key -> new AtomicLongArray(KEPT));
    return nanos -> kept.setOpaque(ThreadLocalRandom.current().nextInt(KEPT), nanos + 1);
  }

  /** Returns the mean and the longest time, or nothing if none was noted. */
  public Map<String, Double> summary(ThreadPool pool, String kind) {
    AtomicLongArray kept = times.getOrDefault(new Key(pool, kind), new AtomicLongArray(0));
    LongSummaryStatistics nanos =
        IntStream.range(0, kept.length())
            .mapToLong(place -> kept.get(place) - 1)
            .filter(time -> time >= 0)
            .summaryStatistics();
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
