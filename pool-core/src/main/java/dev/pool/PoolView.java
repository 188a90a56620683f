package dev.pool;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A way into a pool: the pool itself, or a view that gives each task a key, a priority or both. A
 * view holds no resources.
 */
public interface PoolView extends Executor {
  /** Submits a task whose future gives its result. */
  <T extends @Nullable Object> Future<T> submit(Callable<T> task);

  /** Submits a task whose future gives null. */
  Future<?> submit(Runnable task);

  /** Submits a task whose future gives {@code result}. */
  <T extends @Nullable Object> Future<T> submit(Runnable task, T result);

  /** As {@link ThreadPool#submitCompletable}. */
  <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task);

  /** As {@link ThreadPool#forKey}, keeping this view's priority. */
  PoolView forKey(Object key);

  /** As {@link ThreadPool#withPriority}, keeping this view's key. */
  PoolView withPriority(int priority);
}
