package dev.pool.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.ScheduledThreadPool;
import dev.pool.TaskContext;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingAwareRunnable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;

/**
 * The bean of an entry under {@code pool.schedulers}. Inject it by name or name it in {@code
 * Scheduled(scheduler = ...)}.
 *
 * <p>A repeating task that throws is reported to the pool's handler at once. If it was given to a
 * {@code TaskScheduler} method it keeps its schedule; if to a {@code ScheduledExecutorService}
 * method it ends, as each interface promises. While the context is stopped, repeating tasks skip
 * their runs.
 */
public class PoolScheduler extends PoolBean implements TaskScheduler, ScheduledExecutorService {
  private final @Nullable Supplier<TaskContext> context;

  PoolScheduler(PoolRegistry registry, String name) {
    super(registry.managed(name));
    context = TaskContexts.capture(managed.definition());
  }

  @Override
  public ScheduledThreadPool threadPool() {
    return (ScheduledThreadPool) managed.get();
  }

  @Override
  public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
    return TriggerTask.start(this, isolated(unlessPaused(reporting(task))), trigger);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    // Spring keeps the future of a one-time @Scheduled method and never reads it, so its failure
    // would stay unheard until the pool ends.
    boolean annotated = task instanceof SchedulingAwareRunnable;
    return schedule(annotated ? reporting(task) : task, nanosUntil(startTime), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
    return scheduleAtFixedRate(reporting(task), nanosUntil(startTime), nanos(period), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
    return scheduleAtFixedRate(reporting(task), 0, nanos(period), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, Instant startTime, Duration delay) {
    return scheduleWithFixedDelay(
        reporting(task), nanosUntil(startTime), nanos(delay), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
    return scheduleWithFixedDelay(reporting(task), 0, nanos(delay), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
    return admit(() -> threadPool().schedule(task, delay, unit));
  }

  @Override
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(
      Callable<V> task, long delay, TimeUnit unit) {
    return admit(() -> threadPool().schedule(task, delay, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return admit(
        () -> threadPool().scheduleAtFixedRate(unlessPaused(task), initialDelay, period, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return admit(
        () -> threadPool().scheduleWithFixedDelay(unlessPaused(task), initialDelay, delay, unit));
  }

  long nanosUntil(Instant time) {
    return nanos(Duration.between(getClock().instant(), time));
  }

  /** Saturates, where {@code toNanos} would throw. */
  private static long nanos(Duration time) {
    return NANOSECONDS.convert(time);
  }

  private static <F> F admit(Supplier<F> scheduling) {
    try {
      return scheduling.get();
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  private Runnable reporting(Runnable task) {
    requireNonNull(task, "task");
    return () -> {
      try {
        task.run();
      } catch (Throwable failure) {
        threadPool().reportFailure(failure);
      }
    };
  }

  private Runnable unlessPaused(Runnable task) {
    requireNonNull(task, "task");
    return () -> {
      if (!managed.isPaused()) {
        task.run();
      }
    };
  }

  /** A trigger's next run is scheduled by this one, and must not inherit what this one leaves. */
  private Runnable isolated(Runnable task) {
    Supplier<TaskContext> capture = context;
    if (capture == null) {
      return task;
    }
    return () -> {
      try (TaskContext.Scope unused = capture.get().enter()) {
        task.run();
      }
    };
  }
}
