package dev.pool.spring;

import dev.pool.ItemConsumer;
import dev.pool.ItemFunction;
import dev.pool.PoolView;
import dev.pool.TaskGroup;
import dev.pool.spring.internal.managed.ManagedPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** A way into a managed pool, which treats a refused task as Spring's users expect. */
abstract class ManagedView implements PoolExecutorView {
  final ManagedPool managed;

  ManagedView(ManagedPool managed) {
    this.managed = managed;
  }

  /** Returns the pool itself, or a view of it with options. */
  abstract PoolView view();

  private PoolExecutorView around(PoolView narrower) {
    return new ManagedView(managed) {
      @Override
      PoolView view() {
        return narrower;
      }
    };
  }

  @Override
  public void execute(Runnable task) {
    try {
      view().execute(task);
    } catch (RejectedExecutionException e) {
      var unused = managed.refused(e, Executors.callable(task));
    }
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
    try {
      return view().submit(task);
    } catch (RejectedExecutionException e) {
      return managed.refused(e, task);
    }
  }

  @Override
  @SuppressWarnings("NullAway") // The result's type is nullable.
  public Future<?> submit(Runnable task) {
    return submit(task, null);
  }

  @Override
  public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
    try {
      return view().submit(task, result);
    } catch (RejectedExecutionException e) {
      return managed.refused(e, Executors.callable(task, result));
    }
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
    try {
      return view().submitCompletable(task);
    } catch (RejectedExecutionException e) {
      return managed.refused(e, task);
    }
  }

  /**
   * Spring's own version would hide the task's failure from the pool, and its thread from a cancel.
   */
  @Override
  public CompletableFuture<Void> submitCompletable(Runnable task) {
    return submitCompletable(Executors.<Void>callable(task, null));
  }

  @Override
  public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> items, int limit, ItemFunction<? super T, ? extends R> function) {
    try {
      return view().<T, R>map(items, limit, function);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public <T extends @Nullable Object> void forEach(
      Iterable<? extends T> items, int limit, ItemConsumer<? super T> action) {
    try {
      view().<T>forEach(items, limit, action);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public TaskGroup group(int limit) {
    return new ManagedGroup(view().group(limit));
  }

  @Override
  public PoolExecutorView forKey(Object key) {
    return around(view().forKey(key));
  }

  @Override
  public PoolExecutorView withPriority(int priority) {
    return around(view().withPriority(priority));
  }

  @Override
  public PoolExecutorView withTimeout(Duration timeout) {
    return around(view().withTimeout(timeout));
  }
}
