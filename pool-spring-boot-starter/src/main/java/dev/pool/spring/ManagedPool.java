package dev.pool.spring;

import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolListener;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.settings.PoolDefinition;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskRejectedException;

/**
 * One configured pool and where it is in the life of its context. The pool is built on first use,
 * at the latest when the context has made its singletons. So a customizer, decorator or thread
 * factory bean may depend on a service into which the pool is injected.
 */
final class ManagedPool {
  private final PoolDefinition definition;
  private final PoolRegistry registry;
  private final Schedules schedules = new Schedules();
  private volatile @Nullable ThreadPool pool;
  private volatile boolean drained;

  ManagedPool(PoolDefinition definition, PoolRegistry registry) {
    this.definition = definition;
    this.registry = registry;
  }

  ThreadPool get() {
    ThreadPool built = pool;
    // The builder is made outside our lock: it creates beans, and a thread that holds Spring's
    // singleton lock may be about to use this pool.
    return built != null ? built : buildOnce(registry.builderFor(definition));
  }

  private synchronized ThreadPool buildOnce(PoolBuilder builder) {
    ThreadPool built = pool;
    if (built == null) {
      built =
          definition.scheduler()
              ? builder.listener(new UnattendedRuns()).listener(new TriggersEnd()).buildScheduled()
              : builder.build();
      pool = built;
    }
    return built;
  }

  /** Ends the triggers' futures, whether the bean or the pool behind it was shut down. */
  private final class TriggersEnd implements PoolListener {
    @Override
    public void onShutdown() {
      schedules.cancelTriggers();
    }
  }

  @Nullable ThreadPool getIfBuilt() {
    return pool;
  }

  PoolDefinition definition() {
    return definition;
  }

  Schedules schedules() {
    return schedules;
  }

  /** Ends the periodic tasks and triggers for good, while the pool stays open. */
  void endSchedules() {
    schedules.end();
    schedules.cancelTriggers();
    if (pool instanceof ScheduledThreadPool scheduler) {
      FrameworkAccess.stopPeriodicTasks(scheduler);
    }
  }

  /** Whether the context has finished this pool's work, or has given up on it. */
  boolean isDrained() {
    return drained;
  }

  void markDrained() {
    drained = true;
  }

  /**
   * Deals with a task that the pool refused. One that comes after the drain, while the context
   * destroys its beans, runs on the caller, so that it ends before its resources are closed.
   *
   * @throws TaskRejectedException at any other time
   */
  <T extends @Nullable Object> CompletableFuture<T> refused(
      RejectedExecutionException refusal, Callable<T> task) {
    if (!drained || !registry.context().isActive()) {
      throw translate(refusal);
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      registry.decorator().decorate(Tasks.runnable(() -> result.complete(task.call()))).run();
      result.cancel(false); // In case a decorator skipped the task.
    } catch (Throwable failure) {
      FrameworkAccess.reportFailure(get(), failure);
      result.completeExceptionally(failure);
    }
    return result;
  }

  static TaskRejectedException translate(RejectedExecutionException refusal) {
    return refusal instanceof TaskRejectedException translated
        ? translated
        : new TaskRejectedException(String.valueOf(refusal.getMessage()), refusal);
  }
}
