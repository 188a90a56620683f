package dev.pool.spring;

import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.ManagedPool;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * The bean of an entry under {@code pool.executors}. Inject it by name, as this type or as any of
 * its interfaces, or name it in {@code @Async}. Beside a {@code @Primary} executor, an interface
 * needs {@code @Qualifier}. A refused task throws Spring's {@code TaskRejectedException}, which is
 * a {@code RejectedExecutionException}.
 */
public class PoolExecutor extends PoolBean implements AsyncTaskExecutor {
  PoolExecutor(PoolRegistry registry, String name) {
    super(registry.managed().named(name));
  }

  private PoolExecutor(ManagedPool managed) {
    super(managed);
  }

  /**
   * Returns an executor on a pool of your own, as for a unit test. No {@code pool.*} setting,
   * customizer or decorator applies. Closing either closes both.
   */
  public static PoolExecutor of(ThreadPool pool) {
    return new PoolExecutor(new ManagedPool(pool));
  }
}
