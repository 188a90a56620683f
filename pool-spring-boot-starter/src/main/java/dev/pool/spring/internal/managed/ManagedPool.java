package dev.pool.spring.internal.managed;

import static java.util.Objects.requireNonNull;

import dev.pool.FrameworkAccess;
import dev.pool.ManualClock;
import dev.pool.PoolBuilder;
import dev.pool.PoolListener;
import dev.pool.ScheduledThreadPool;
import dev.pool.TaskContext;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.Tasks;
import dev.pool.spring.internal.context.TaskContexts;
import dev.pool.spring.internal.schedule.Schedules;
import dev.pool.spring.internal.schedule.UnattendedRuns;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.task.TaskRejectedException;

/**
 * The pool behind a bean, and where it is in the life of its context. A configured pool is built on
 * first use, at the latest when the context has made its singletons. So a customizer, decorator or
 * thread factory bean may depend on a service into which the pool is injected.
 */
public final class ManagedPool {
  private final String name;
  private final @Nullable Origin origin;
  private final Supervisor supervisor;
  private final Schedules schedules = new Schedules();
  private volatile @Nullable ThreadPool pool;
  private volatile boolean drained;

  /** Where a configured pool comes from. */
  private record Origin(
      PoolDefinition definition, PoolBuilders builders, ConfigurableApplicationContext context) {}

  ManagedPool(
      PoolDefinition definition,
      PoolBuilders builders,
      ConfigurableApplicationContext context,
      Supervisor supervisor) {
    this.name = definition.name();
    this.origin = new Origin(definition, builders, context);
    this.supervisor = supervisor;
  }

  /** Takes a pool that the user has built, and that no context drains. */
  public ManagedPool(ThreadPool given) {
    this.name = given.name();
    this.origin = null;
    this.supervisor = Supervisor.NONE;
    adopt(given);
  }

  public ThreadPool get() {
    ThreadPool built = pool;
    // The builder is made outside our lock: it creates beans, and a thread that holds Spring's
    // singleton lock may be about to use this pool.
    return built != null ? built : buildOnce(newBuilder());
  }

  /** Returns a builder with a configured pool's settings as at start-up. */
  public PoolBuilder newBuilder() {
    Origin from = requireNonNull(origin);
    return from.builders.builderFor(from.definition);
  }

  private synchronized ThreadPool buildOnce(PoolBuilder builder) {
    ThreadPool built = pool;
    if (built == null) {
      ManualClock clock = supervisor.clock();
      if (clock != null) {
        builder.clock(clock);
      }
      boolean scheduler = requireNonNull(origin).definition.scheduler();
      built = scheduler ? builder.buildScheduled() : builder.build();
      adopt(built);
    }
    return built;
  }

  private void adopt(ThreadPool built) {
    if (built instanceof ScheduledThreadPool) {
      FrameworkAccess.addListener(built, new UnattendedRuns());
      FrameworkAccess.addListener(built, new TriggersEnd());
    }
    supervisor.built(built);
    pool = built;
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

  public String name() {
    return name;
  }

  public boolean isConfigured() {
    return origin != null;
  }

  /** Returns what captures the context that the settings let travel, or null if there is none. */
  public @Nullable Supplier<TaskContext> contextCapture() {
    return origin == null ? null : TaskContexts.capture(origin.definition);
  }

  public Supervisor supervisor() {
    return supervisor;
  }

  /** Returns the clock that a test moves by hand, if there is one, without building the pool. */
  public @Nullable ManualClock manualClock() {
    ThreadPool built = pool;
    return built != null ? FrameworkAccess.clockOf(built) : supervisor.clock();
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
    if (!drained || origin == null || !origin.context.isActive()) {
      throw translate(refusal);
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      origin
          .builders
          .decorator()
          .decorate(Tasks.runnable(() -> result.complete(task.call())))
          .run();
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
