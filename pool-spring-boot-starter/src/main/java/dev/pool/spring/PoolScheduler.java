package dev.pool.spring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.FrameworkAccess;
import dev.pool.PoolSettings;
import dev.pool.ScheduledThreadPool;
import dev.pool.spring.internal.Tasks;
import dev.pool.spring.internal.context.AgentSpans;
import dev.pool.spring.internal.context.BlankContext;
import dev.pool.spring.internal.context.TaskContexts;
import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.schedule.Schedules;
import dev.pool.spring.internal.schedule.TriggerTask;
import dev.pool.spring.internal.schedule.UnattendedRuns;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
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
 * <p>The pool's handler hears at once of a failure in a repeating task, or in any task that was
 * given to a {@code TaskScheduler} method, unless the task is itself a {@code Future} and keeps its
 * failure. A repeating task then keeps its schedule; if it was given to a {@code
 * ScheduledExecutorService} method it ends, as each interface promises.
 *
 * <p>A repeating task does not get the {@code context} of whoever scheduled it. It skips its runs
 * while the application context is stopped, and is cancelled when that begins to close.
 */
public class PoolScheduler extends PoolBean implements TaskScheduler, ScheduledExecutorService {
  private final BlankContext blank;
  private volatile Clock clock = Clock.system(ZoneId.systemDefault());

  PoolScheduler(PoolRegistry registry, String name) {
    super(registry.managed().named(name));
    blank = new BlankContext(TaskContexts.capture(managed.definition()));
  }

  /**
   * Sets the wall clock for what is scheduled from now on; by default it is the system's. Start
   * times and triggers are read on it, and a trigger does not fire before this clock shows its
   * time. Delays and periods, also those of a {@link PeriodicTrigger}, do not depend on it.
   */
  public void setClock(Clock clock) {
    this.clock = requireNonNull(clock, "clock");
  }

  @Override
  public Clock getClock() {
    return clock;
  }

  @Override
  public ScheduledThreadPool threadPool() {
    return (ScheduledThreadPool) managed.get();
  }

  @Override
  public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
    Runnable run = UnattendedRuns.marking(unlessResting(AgentSpans.around(task)));
    TriggerTask chain = new TriggerTask(threadPool(), blank, getClock(), run, trigger);
    return admit(() -> chain.start(managed.schedules())) ? unlessEnded(chain) : null;
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    requireNonNull(task, "task");
    Runnable run = task instanceof SchedulingAwareRunnable ? afterPause(task) : task;
    // A future keeps its own failure, and the pool must see that it is one to end it at shutdown.
    return schedule(
        task instanceof Future ? task : UnattendedRuns.marking(run),
        nanosUntil(startTime),
        NANOSECONDS);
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
    return periodic(
        () -> threadPool().scheduleAtFixedRate(unlessResting(task), initialDelay, period, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return periodic(
        () -> threadPool().scheduleWithFixedDelay(unlessResting(task), initialDelay, delay, unit));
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
    Runnable run = reporting(AgentSpans.around(task));
    return fixedRate
        ? scheduleAtFixedRate(run, delay, nanos(period), NANOSECONDS)
        : scheduleWithFixedDelay(run, delay, nanos(period), NANOSECONDS);
  }

  private ScheduledFuture<?> periodic(Supplier<ScheduledFuture<?>> scheduling) {
    return unlessEnded(admit(() -> blank.around(scheduling)));
  }

  /** Looks after the schedule is in place, so that a closing context finds it or is found here. */
  private ScheduledFuture<?> unlessEnded(ScheduledFuture<?> schedule) {
    if (managed.schedules().hasEnded()) {
      schedule.cancel(false);
    }
    return schedule;
  }

  private long nanosUntil(Instant time) {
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

  /** Reports what a task throws, so that a periodic task of the pool does not end. */
  private Runnable reporting(Runnable task) {
    requireNonNull(task, "task");
    return () -> {
      try {
        task.run();
      } catch (Throwable failure) {
        FrameworkAccess.reportFailure(threadPool(), Tasks.thrownBy(failure));
      }
    };
  }

  private Runnable unlessResting(Runnable task) {
    requireNonNull(task, "task");
    Schedules schedules = managed.schedules();
    return () -> {
      if (!schedules.isPaused() && !schedules.hasEnded()) {
        task.run();
      }
    };
  }

  /** A one-time {@code Scheduled} method has no later run, so it must not skip this one. */
  private Runnable afterPause(Runnable task) {
    return () -> {
      if (!managed.schedules().defer(reporting(() -> execute(task)))) {
        task.run();
      }
    };
  }
}
