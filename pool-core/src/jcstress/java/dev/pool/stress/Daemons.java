package dev.pool.stress;

import dev.pool.PoolBuilder;
import dev.pool.ThreadPool;

/**
 * jcstress waits without limit for a test's JVM to exit. So no thread may keep it alive: neither
 * that of a pool that fails to terminate, nor that of a state that was made and never played.
 */
final class Daemons {
  private Daemons() {}

  static PoolBuilder pool(String name) {
    return ThreadPool.builder(name).daemon(true);
  }
}
