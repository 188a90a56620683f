package dev.pool.spring;

import dev.pool.TaskGroup;
import dev.pool.spring.internal.managed.ManagedPool;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task group of a managed pool, which throws a refusal as Spring's users expect it. */
final class ManagedGroup implements TaskGroup {
  private final TaskGroup group;

  ManagedGroup(TaskGroup group) {
    this.group = group;
  }

  @Override
  public <T extends @Nullable Object> Supplier<T> fork(Callable<T> task) {
    try {
      return group.fork(task);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public Supplier<?> fork(Runnable task) {
    try {
      return group.fork(task);
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public void join() {
    try {
      group.join();
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public void close() {
    group.close();
  }
}
