package dev.pool.spring.metrics;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.ThreadPool;
import dev.pool.spring.internal.RecentTimes;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One scenario on a pool and on an executor that Micrometer times, in one filtered registry. */
@Timeout(120)
class TimersAsMicrometersTest {
  private static final int TASKS = 5_000;
  private static final int THREADS = 4;
  private static final Duration SLOW = Duration.ofMillis(20);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void burstGivesTheSameSeries(boolean histograms) throws InterruptedException {
    registry.config().commonTags("shop", "north").meterFilter(histograms(histograms));
    ExecutorService jdk = Executors.newFixedThreadPool(THREADS);
    ThreadPool pool = ThreadPool.builder("ours").coreSize(THREADS).build();
    TimeMeters.attach(pool, List.of(registry), new RecentTimes());

    Map<String, Double> theirs =
        seriesAfterBurst("theirs", ExecutorServiceMetrics.monitor(registry, jdk, "theirs"));
    Map<String, Double> ours = seriesAfterBurst("ours", pool);

    assertThat(ours.keySet()).isEqualTo(theirs.keySet()).hasSize(histograms ? 144 : 6);
  }

  private Map<String, Double> seriesAfterBurst(String name, ExecutorService executor)
      throws InterruptedException {
    long start = System.nanoTime();
    executor.execute(() -> await().pollDelay(SLOW).atMost(1, MINUTES).until(() -> true));
    for (int task = 1; task < TASKS; task++) {
      executor.execute(() -> {});
    }
    executor.shutdown();
    assertThat(executor.awaitTermination(1, MINUTES)).isTrue();
    double elapsed = (System.nanoTime() - start) / 1e9;

    Map<String, Double> series = timerSeries(name);
    for (String timer : List.of("executor_seconds", "executor_idle_seconds")) {
      assertThat(series.get(timer + "_count")).isEqualTo(TASKS);
      assertThat(series.get(timer + "_max")).isBetween(0.0, elapsed);
      assertThat(series.get(timer + "_sum")).isGreaterThanOrEqualTo(series.get(timer + "_max"));
    }
    assertThat(series.get("executor_seconds_max")).isGreaterThanOrEqualTo(SLOW.toNanos() / 1e9);
    assertThat(series.get("executor_seconds_sum")).isLessThanOrEqualTo(THREADS * elapsed);
    series.forEach(
        (key, value) -> {
          if (key.contains("+Inf")) {
            assertThat(value).as(key).isEqualTo(TASKS);
          }
        });
    return series;
  }

  /** Returns the scraped values by series, without the tags that all of this executor's have. */
  private Map<String, Double> timerSeries(String name) {
    String tags = "name=\"" + name + "\",shop=\"north\"";
    return registry
        .scrape()
        .lines()
        .filter(line -> line.matches("executor(_idle)?_seconds.*") && line.contains(tags))
        .map(line -> line.replace(tags, "").replace("{}", "").split(" ", 2))
        .collect(toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
  }

  private static MeterFilter histograms(boolean on) {
    return new MeterFilter() {
      @Override
      public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig given) {
        return DistributionStatisticConfig.builder()
            .percentilesHistogram(on)
            .expiry(Duration.ofHours(1))
            .build()
            .merge(given);
      }
    };
  }
}
