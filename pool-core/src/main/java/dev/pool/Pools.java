package dev.pool;

/** Ready-made pools. Each is bounded, and refuses by exception when it is full. */
public final class Pools {
  private static final int CACHED_THREADS = 1_024;

  private Pools() {}

  /** Returns a pool of {@code threads} threads with the default queue. */
  public static ThreadPool fixed(String name, int threads) {
    return ThreadPool.builder(name).maxSize(threads).build();
  }

  /** Returns a pool that runs tasks one at a time, in order, with the default queue. */
  public static ThreadPool single(String name) {
    return fixed(name, 1);
  }

  /** Returns a pool with no queue that grows to 1,024 threads and shrinks to none. */
  public static ThreadPool cached(String name) {
    return ThreadPool.builder(name).coreSize(0).maxSize(CACHED_THREADS).queueCapacity(0).build();
  }

  /** Returns a scheduler of {@code threads} threads with the default limit on timers. */
  public static ScheduledThreadPool scheduled(String name, int threads) {
    return ThreadPool.builder(name).coreSize(threads).buildScheduled();
  }
}
