package dev.pool.spring;

import dev.pool.PoolView;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * A pool's bean, or a view of it with a key, a priority or a timeout. It can stand wherever Spring
 * takes an executor, and as a bean it can be named in {@code Async}.
 */
public interface PoolExecutorView extends PoolView, SchedulingTaskExecutor {
  @Override
  <T extends @Nullable Object> Future<T> submit(Callable<T> task);

  @Override
  Future<?> submit(Runnable task);

  @Override
  <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task);

  @Override
  PoolExecutorView forKey(Object key);

  @Override
  PoolExecutorView withPriority(int priority);

  @Override
  PoolExecutorView withTimeout(Duration timeout);
}
