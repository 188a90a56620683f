package dev.pool.spring.internal.defaults;

import jakarta.annotation.Priority;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.springframework.core.Ordered;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * What an {@code Executor} injection point gets if its name matches no bean: the primary pool, else
 * the executor that it would get without our pools. A priority settles such a tie and, unlike
 * {@code Primary}, yields to a matching name.
 */
@Priority(Ordered.LOWEST_PRECEDENCE)
public final class DefaultExecutor implements SchedulingTaskExecutor, Forwarder {
  private final AsyncTaskExecutor target;

  DefaultExecutor(Executor target) {
    this.target =
        target instanceof AsyncTaskExecutor async ? async : new TaskExecutorAdapter(target);
  }

  public AsyncTaskExecutor target() {
    return target;
  }

  @Override
  public boolean prefersShortLivedTasks() {
    return target instanceof SchedulingTaskExecutor pooled && pooled.prefersShortLivedTasks();
  }

  @Override
  public void execute(Runnable task) {
    target.execute(task);
  }

  @Override
  public Future<?> submit(Runnable task) {
    return target.submit(task);
  }

  @Override
  public <T> Future<T> submit(Callable<T> task) {
    return target.submit(task);
  }

  @Override
  public CompletableFuture<Void> submitCompletable(Runnable task) {
    return target.submitCompletable(task);
  }

  @Override
  public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
    return target.submitCompletable(task);
  }
}
