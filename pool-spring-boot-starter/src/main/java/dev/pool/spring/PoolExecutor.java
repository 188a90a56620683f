package dev.pool.spring;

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
}
