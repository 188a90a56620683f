package dev.pool.spring.internal.managed;

import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolListener;
import dev.pool.ScheduledThreadPool;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.Tasks;
import dev.pool.spring.internal.schedule.Schedules;
import dev.pool.spring.internal.schedule.UnattendedRuns;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.TaskRejectedException;

/**
 * One configured pool and where it is in the life of its context. The pool is built on first use,
 * at the latest when the context has made its singletons. So a customizer, decorator or thread
 * factory bean may depend on a service into which the pool is injected.
 */
public final class ManagedPool {
  private final PoolDefinition definition;
  private final PoolBuilders builders;
  private final ConfigurableApplicationContext context;
  private final Schedules schedules = new Schedules();
  private volatile @Nullable ThreadPool pool;
  private volatile boolean drained;

  ManagedPool(
      PoolDefinition definition, PoolBuilders builders, ConfigurableApplicationContext context) {
    this.definition = definition;
    this.builders = builders;
    this.context = context;
  }

  public ThreadPool get() {
    ThreadPool built = pool;
    // The builder is made outside our lock: it creates beans, and a thread that holds Spring's
    // singleton lock may be about to use this pool.
    return built != null ? built : buildOnce(builders.builderFor(definition));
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

  public @Nullable ThreadPool getIfBuilt() {
    return pool;
  }

  public PoolDefinition definition() {
    return definition;
  }

  public Schedules schedules() {
    return schedules;
  }

  /** Ends the periodic tasks and triggers for good, while the pool stays open. */
  public void endSchedules() {
    schedules.end();
    schedules.cancelTriggers();
    if (pool instanceof ScheduledThreadPool scheduler) {
      FrameworkAccess.stopPeriodicTasks(scheduler);
    }
  }

  /** Whether the context has finished this pool's work, or has given up on it. */
  public boolean isDrained() {
    return drained;
  }

  public void markDrained() {
    drained = true;
  }

  /**
   * Deals with a task that the pool refused. One that comes after the drain, while the context
   * destroys its beans, runs on the caller, so that it ends before its resources are closed.
   *
   * @throws TaskRejectedException at any other time
   */
  public <T extends @Nullable Object> CompletableFuture<T> refused(
      RejectedExecutionException refusal, Callable<T> task) {
    if (!drained || !context.isActive()) {
      throw translate(refusal);
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      builders.decorator().decorate(Tasks.runnable(() -> result.complete(task.call()))).run();
      result.cancel(false); // In case a decorator skipped the task.
    } catch (Throwable failure) {
      FrameworkAccess.reportFailure(get(), failure);
      result.completeExceptionally(failure);
    }
    return result;
  }

  public static TaskRejectedException translate(RejectedExecutionException refusal) {
    return refusal instanceof TaskRejectedException translated
        ? translated
        : new TaskRejectedException(String.valueOf(refusal.getMessage()), refusal);
  }
}
