package dev.pool.internal.base;

import dev.pool.Growth;
import dev.pool.PoolSettings;

/** One version of a pool's settings, with what the hot path needs worked out. Replaced whole. */
public final class Config {
  private static final int FIRST_LIMIT = 8;

  /** Waking one of thousands of virtual threads, long out of any cache, costs twice a new one. */
  private static final int MOST_IDLE_VIRTUAL_THREADS = 64;

  public final PoolSettings settings;
  public final Hooks hooks;
  public final int core;

  /** The most threads now: the maximum size, or the limit that adaptive growth has found. */
  public final int max;

  public final boolean adaptive;
  public final boolean threadsFirst;

  /** The queue capacity, with the largest int for no limit. */
  public final int capacity;

  /** The same for one key. */
  public final int capacityPerKey;

  /** The core size, but at least the one thread that waiting work needs. */
  public final int leastWorking;

  /** How many threads the pool starts for queued tasks without being full. */
  public final int willingSize;

  /** Whether every task has more to carry than itself. */
  public final boolean surroundsTasks;

  /** With this many threads a bare runnable goes straight to the queue. */
  public final int queuesBareTasksFrom;

  /** Beyond this many threads, a pool keeps none that has no task. */
  public final int mostKept;

  /** How many threads a scheduler starts before their timers are due: only those that it keeps. */
  public final int readyForTimers;

  private final boolean hasShortcut;

  /** Only a pool that is no scheduler and has a built-in queue has the shortcut for bare tasks. */
  public Config(PoolSettings settings, Hooks hooks, boolean hasShortcut) {
    this(settings, hooks, hasShortcut, FIRST_LIMIT);
  }

  private Config(PoolSettings settings, Hooks hooks, boolean hasShortcut, int limit) {
    this.settings = settings;
    this.hooks = hooks;
    this.hasShortcut = hasShortcut;
    core = settings.coreSize();
    mostKept = settings.virtualThreads() ? MOST_IDLE_VIRTUAL_THREADS : Integer.MAX_VALUE;
    leastWorking = Math.max(core, 1);
    readyForTimers = Math.min(leastWorking, mostKept);
    adaptive = settings.growth() == Growth.ADAPTIVE;
    max =
        adaptive ? Math.max(leastWorking, Math.min(limit, settings.maxSize())) : settings.maxSize();
    capacity = settings.queueCapacity() < 0 ? Integer.MAX_VALUE : settings.queueCapacity();
    capacityPerKey =
        settings.queueCapacityPerKey() < 0 ? Integer.MAX_VALUE : settings.queueCapacityPerKey();
    threadsFirst = settings.growth() != Growth.QUEUE_FIRST;

    willingSize = threadsFirst ? max : leastWorking;
    surroundsTasks =
        hooks.context() != null
            || hooks.decorator() != null
            || hooks.onWaitTime() != null
            || hooks.onRunTime() != null
            || settings.queueTimeout() != null
            || settings.runTimeout() != null;
    queuesBareTasksFrom =
        hasShortcut && !surroundsTasks && capacity > 0 ? willingSize : Integer.MAX_VALUE;
  }

  /** An adaptive limit carries over, as far as the new bounds allow. */
  public Config with(PoolSettings settings, Hooks hooks) {
    return new Config(settings, hooks, hasShortcut, adaptive ? max : FIRST_LIMIT);
  }

  public Config withLimit(int limit) {
    return new Config(settings, hooks, hasShortcut, limit);
  }

  /** Names the setting to raise for more threads. */
  public String sizeSetting() {
    return max < settings.maxSize() ? "core-size" : "max-size";
  }

  /** Whether callers give tasks straight to idle workers, at this pool size. */
  public boolean handsOff(int workers) {
    return capacity == 0 || (threadsFirst && workers < max);
  }

  public boolean mayRetire(int workers) {
    return workers > core || settings.allowCoreThreadTimeout();
  }
}
