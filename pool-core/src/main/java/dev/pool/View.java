package dev.pool;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.engine.Engine;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands tasks to an engine under one key and priority. */
final class View implements PoolView {
  private final Engine engine;
  private final @Nullable Object key;
  private final int priority;

  View(Engine engine, @Nullable Object key, int priority) {
    this.engine = engine;
    this.key = key;
    this.priority = priority;
  }

  @Override
  public void execute(Runnable task) {
    engine.execute(requireNonNull(task, "task"), key, priority);
  }

  @Override
  public <T extends @Nullable Object> PoolFutureTask<T> submit(Callable<T> task) {
    return admit(new PoolFutureTask<>(task));
  }

  @Override
  @SuppressWarnings("NullAway") // It does not see that the type argument allows null.
  public PoolFutureTask<?> submit(Runnable task) {
    return this.<@Nullable Void>submit(task, null);
  }

  @Override
  public <T extends @Nullable Object> PoolFutureTask<T> submit(Runnable task, T result) {
    return admit(new PoolFutureTask<>(task, result));
  }

  private <T extends @Nullable Object> PoolFutureTask<T> admit(PoolFutureTask<T> future) {
    engine.submit(future, key, priority);
    return future;
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
    return engine.submitCompletable(task, key, priority);
  }

  @Override
  public PoolView forKey(Object key) {
    requireNonNull(key, "key");
    if (engine.hasUserQueue()) {
      throw new IllegalStateException(
          "Pool '%s' has a queue of your own, so it cannot take keys. Use queue-capacity instead."
              .formatted(engine.name()));
    }
    return new View(engine, key, priority);
  }

  @Override
  public PoolView withPriority(int priority) {
    if (engine.settings().queueOrder() != QueueOrder.PRIORITY) {
      throw new IllegalStateException(
          "Pool '%s' would ignore a priority, because its queue-order is fifo. Set it to priority."
              .formatted(engine.name()));
    }
    return new View(engine, key, priority);
  }
}
