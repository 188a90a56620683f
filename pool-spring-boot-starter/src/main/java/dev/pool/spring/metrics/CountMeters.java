package dev.pool.spring.metrics;

import static io.micrometer.core.instrument.binder.BaseUnits.TASKS;
import static io.micrometer.core.instrument.binder.BaseUnits.THREADS;

import dev.pool.DropReason;
import dev.pool.PoolStats;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.settings.SettingsView;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One pool's gauges and counters. They read the pool when scraped and cost a task nothing. */
final class CountMeters {
  private final MeterRegistry registry;
  private final Tags tags;
  private final SharedStats stats;

  CountMeters(ThreadPool pool, MeterRegistry registry) {
    this.registry = registry;
    tags = tagsOf(pool);
    stats = new SharedStats(pool::stats, System::nanoTime);
    gauge(
        "executor.queued",
        TASKS,
        "Tasks that wait for a thread, their key or their time",
        PoolStats::queueSize);
    gauge(
        "executor.queue.remaining",
        TASKS,
        "How many more tasks may wait",
        PoolStats::queueRemaining);
    gauge("executor.active", THREADS, "Threads that run a task", PoolStats::activeCount);
    gauge("executor.pool.size", THREADS, "Threads alive", PoolStats::poolSize);
    gauge(
        "executor.pool.core", THREADS, "Threads kept when idle", any -> pool.settings().coreSize());
    gauge("executor.pool.max", THREADS, "Most threads", any -> pool.settings().maxSize());
    gauge("executor.pool.limit", THREADS, "Most threads at present", PoolStats::limit);
    gauge(
        "executor.stalled",
        null,
        "1 while tasks wait and none starts, else 0",
        now -> now.stalled() ? 1 : 0);
    counter(
        "executor.completed", tags, "Runs that ended, failed or not", PoolStats::completedCount);
    counter(
        "executor.failed",
        tags,
        "Runs that threw or overran the run timeout",
        PoolStats::failedCount);
    counter(
        "executor.rejected",
        tags,
        "Tasks that met a full or shut-down pool",
        PoolStats::rejectedCount);
    for (DropReason reason : DropReason.values()) {
      counter(
          "executor.dropped",
          tags.and("reason", SettingsView.nameOf(reason)),
          "Tasks given up without running",
          now -> now.droppedCount(reason));
    }
  }

  static Tags tagsOf(ThreadPool pool) {
    return Tags.of("name", pool.name());
  }

  private void gauge(
      String name, @Nullable String unit, String meaning, ToDoubleFunction<PoolStats> value) {
    Gauge.builder(name, stats, shared -> shared.read(value))
        .tags(tags)
        .baseUnit(unit)
        .description(meaning)
        .register(registry);
  }

  private void counter(String name, Tags tags, String meaning, ToDoubleFunction<PoolStats> value) {
    FunctionCounter.builder(name, stats, shared -> shared.read(value))
        .tags(tags)
        .baseUnit(TASKS)
        .description(meaning)
        .register(registry);
  }
}
