package dev.pool.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.PoolSettings;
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
import org.springframework.scheduling.support.PeriodicTrigger;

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
    Runnable run = UnattendedRuns.marking(isolated(unlessPaused(task)));
    return TriggerTask.start(this, run, trigger);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    // Spring keeps the future of a one-time @Scheduled method and never reads it, so its failure
    // would stay unheard until the pool ends.
    boolean annotated = task instanceof SchedulingAwareRunnable;
    Runnable run = annotated ? UnattendedRuns.marking(task) : task;
    return schedule(run, nanosUntil(startTime), NANOSECONDS);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
    return repeat(task, nanosUntil(startTime), period, true);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
    return repeat(task, 0, period, true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, Instant startTime, Duration delay) {
    return repeat(task, nanosUntil(startTime), delay, false);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
    return repeat(task, 0, delay, false);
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

  private ScheduledFuture<?> repeat(Runnable task, long delay, Duration period, boolean fixedRate) {
    PoolSettings settings = settings();
    if (nanos(period) > 0 && (settings.runTimeout() != null || settings.queueTimeout() != null)) {
      // One missed deadline would end a periodic task of the pool; a trigger goes on.
      PeriodicTrigger trigger = new PeriodicTrigger(Duration.ofNanos(nanos(period)));
      trigger.setInitialDelay(Duration.ofNanos(Math.max(delay, 0)));
      trigger.setFixedRate(fixedRate);
      return requireNonNull(schedule(task, trigger));
    }
    return fixedRate
        ? scheduleAtFixedRate(reporting(task), delay, nanos(period), NANOSECONDS)
        : scheduleWithFixedDelay(reporting(task), delay, nanos(period), NANOSECONDS);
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

  /** For a periodic task of the pool, which would end if it threw. It has no deadline. */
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
