package dev.pool.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.springframework.core.task.AsyncTaskExecutor;

/**
 * The bean of an entry under {@code pool.executors}. Inject it by name, as this type or as any of
 * its interfaces, or name it in {@code @Async}. A refused task throws Spring's {@code
 * TaskRejectedException}, which is a {@code RejectedExecutionException}.
 */
public class PoolExecutor extends PoolBean implements AsyncTaskExecutor {
  PoolExecutor(PoolRegistry registry, String name) {
    super(registry.managed(name));
  }

  @Override
  public CompletableFuture<Void> submitCompletable(Runnable task) {
    return submitCompletable(Executors.<Void>callable(task, null));
  }
}
