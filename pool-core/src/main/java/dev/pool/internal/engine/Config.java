package dev.pool.internal.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.Growth;
import dev.pool.PoolSettings;
import java.time.Duration;

/** One version of a pool's settings, with what the hot path needs worked out. Replaced whole. */
final class Config {
  final PoolSettings settings;
  final Hooks hooks;
  final int core;
  final int max;
  final boolean threadsFirst;

  /** The queue capacity, with the largest int for no limit. */
  final int capacity;

  /** The core size, but at least the one thread that waiting work needs. */
  final int leastWorking;

  /** How many threads the pool starts for queued tasks without being full. */
  final int willingSize;

  final boolean needsEnvelope;

  /** With this many threads a bare runnable goes straight to the queue. */
  final int queuesBareTasksFrom;

  Config(PoolSettings settings, Hooks hooks, boolean hasShortcut) {
    this.settings = settings;
    this.hooks = hooks;
    core = settings.coreSize();
    max = settings.maxSize();
    capacity = settings.queueCapacity() < 0 ? Integer.MAX_VALUE : settings.queueCapacity();
    threadsFirst = settings.growth() == Growth.THREADS_FIRST;
    leastWorking = Math.max(core, 1);
    willingSize = threadsFirst ? max : leastWorking;
    needsEnvelope =
        hooks.context() != null
            || hooks.decorator() != null
            || hooks.onWaitTime() != null
            || hooks.onRunTime() != null
            || settings.queueTimeout() != null
            || settings.runTimeout() != null;
    queuesBareTasksFrom =
        hasShortcut && !needsEnvelope && capacity > 0 ? willingSize : Integer.MAX_VALUE;
  }

  /** Whether callers give tasks straight to idle workers, at this pool size. */
  boolean handsOff(int workers) {
    return settings.queueCapacity() == 0 || (threadsFirst && workers < max);
  }

  boolean mayRetire(int workers) {
    return workers > core || settings.allowCoreThreadTimeout();
  }

  /** Converts, saturating where the duration is too long. */
  static long nanos(Duration time) {
    return NANOSECONDS.convert(time);
  }
}
