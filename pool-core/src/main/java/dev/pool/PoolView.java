package dev.pool;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A way into a pool: the pool itself, or a view that gives each task a key, a priority or a
 * timeout. A view holds no resources.
 *
 * <p>A class of your own that implements this need not fan out. Unless it overrides the forms of
 * {@code map}, {@code forEach} and {@code group} that take a limit, they throw {@code
 * UnsupportedOperationException}.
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

  /** As {@link ThreadPool#forKey}, keeping this view's other options. */
  PoolView forKey(Object key);

  /** As {@link ThreadPool#withPriority}, keeping this view's other options. */
  PoolView withPriority(int priority);

  /**
   * As {@link ThreadPool#withTimeout}, keeping this view's other options. Of two timeouts, the
   * shorter stays. In a class of your own it throws {@code UnsupportedOperationException}, unless
   * you override it.
   */
  default PoolView withTimeout(Duration timeout) {
    throw new UnsupportedOperationException(
        getClass().getName() + " does not implement withTimeout. Pass it on to a pool.");
  }

  /**
   * Runs a task for each item, and returns their results in the order of the input. This thread
   * reads the input, at most 1,024 items ahead of the pool. A full pool slows it down, whatever the
   * rejection policy.
   *
   * <p>Whatever makes this call throw first cancels and interrupts its tasks, and waits until they
   * have returned. What the input throws comes out as it is. Later failures are suppressed in the
   * exception, and none goes to the pool's handler. What the tasks do happens-before the call ends.
   *
   * @throws CompletionException whose cause is the first failure of a task, a {@code
   *     CancellationException} for a task that the pool dropped, or an {@code InterruptedException}
   *     if this thread was interrupted, which it then still is
   * @throws RejectedExecutionException if the pool is shut down, or stays full for its
   *     block-timeout while it has no task of this call
   * @throws IllegalStateException if a task calls this and would wait for ever: on the pool's only
   *     thread, or behind its own key
   */
  default <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> items, ItemFunction<? super T, ? extends R> function) {
    return this.<T, R>map(items, Integer.MAX_VALUE, function);
  }

  /**
   * As {@link #map(Iterable, ItemFunction)}, with at most {@code limit} tasks waiting or running.
   *
   * @throws IllegalArgumentException if the limit is less than 1
   */
  default <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> items, int limit, ItemFunction<? super T, ? extends R> function) {
    throw cannotFanOut();
  }

  /** As {@link #map(Iterable, ItemFunction)} without results, so the input can be of any length. */
  default <T extends @Nullable Object> void forEach(
      Iterable<? extends T> items, ItemConsumer<? super T> action) {
    this.<T>forEach(items, Integer.MAX_VALUE, action);
  }

  /** As {@link #map(Iterable, int, ItemFunction)} without results. */
  default <T extends @Nullable Object> void forEach(
      Iterable<? extends T> items, int limit, ItemConsumer<? super T> action) {
    throw cannotFanOut();
  }

  /** Opens a group of tasks, which this thread must close. */
  default TaskGroup group() {
    return group(Integer.MAX_VALUE);
  }

  /**
   * Opens a group with at most {@code limit} tasks waiting or running.
   *
   * @throws IllegalArgumentException if the limit is less than 1
   */
  default TaskGroup group(int limit) {
    throw cannotFanOut();
  }

  private UnsupportedOperationException cannotFanOut() {
    return new UnsupportedOperationException(
        getClass().getName()
            + " does not implement map, forEach and group. Pass their forms with a limit on to a"
            + " pool.");
  }
}
