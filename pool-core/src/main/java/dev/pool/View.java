package dev.pool;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;

import dev.pool.internal.admission.Intake;
import dev.pool.internal.engine.Engine;
import dev.pool.internal.task.CompletableJob;
import dev.pool.internal.task.FanOut;
import dev.pool.internal.task.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands tasks to an engine under one set of options. */
final class View implements PoolView {
  private final Engine engine;
  private final Intake intake;
  private final TaskOptions options;

  View(Engine engine, TaskOptions options) {
    this.engine = engine;
    this.intake = engine.intake;
    this.options = options;
  }

  @Override
  public void execute(Runnable task) {
    if (!engine.bareFollowers.offer(requireNonNull(task, "task"), options)) {
      intake.execute(task, options.fromNow());
    }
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
    intake.submit(future, options.fromNow(), FOREVER);
    return future;
  }

  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
    CompletableJob<T> job = new CompletableJob<>(engine.owner, task);
    intake.submit(job, options.fromNow(), FOREVER);
    return job.future();
  }

  @Override
  public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> items, int limit, ItemFunction<? super T, ? extends R> function) {
    requireNonNull(items, "items");
    requireNonNull(function, "function");
    return fanOut(limit).<T, R>map(items, function::apply);
  }

  @Override
  public <T extends @Nullable Object> void forEach(
      Iterable<? extends T> items, int limit, ItemConsumer<? super T> action) {
    requireNonNull(items, "items");
    requireNonNull(action, "action");
    fanOut(limit)
        .<T>forEach(
            items,
            item -> {
              action.accept(item);
              return true;
            });
  }

  @Override
  public TaskGroup group(int limit) {
    return new Group(fanOut(limit));
  }

  private FanOut fanOut(int limit) {
    return new FanOut(
        engine.owner, intake, engine.runState, engine.failures, options.fromNow(), limit);
  }

  @Override
  public PoolView forKey(Object key) {
    requireNonNull(key, "key");
    requireBuiltInQueue("keys");
    return new View(engine, options.withKey(key));
  }

  @Override
  public PoolView withPriority(int priority) {
    if (engine.runState.config().settings.queueOrder() != QueueOrder.PRIORITY) {
      throw new IllegalStateException(
          "Pool '%s' would ignore a priority, because its queue-order is fifo. Set it to priority."
              .formatted(engine.name));
    }
    return new View(engine, options.withPriority(priority));
  }

  @Override
  public PoolView withTimeout(Duration timeout) {
    if (requireNonNull(timeout, "timeout").isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("timeout must be above zero, but is " + timeout + ".");
    }
    requireBuiltInQueue("timeouts");
    return new View(engine, options.withTimeout(timeout));
  }

  private void requireBuiltInQueue(String feature) {
    if (engine.hasUserQueue) {
      throw new IllegalStateException(
          "Pool '%s' has a queue of your own, so it cannot take %s. Use queue-capacity instead."
              .formatted(engine.name, feature));
    }
  }
}
