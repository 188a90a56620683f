package dev.pool.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.FrameworkAccess;
import dev.pool.ManualClock;
import dev.pool.PoolSettings;
import dev.pool.ScheduledThreadPool;
import dev.pool.spring.internal.Tasks;
import dev.pool.spring.internal.context.AgentSpans;
import dev.pool.spring.internal.context.BlankContext;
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
  private final Clock systemClock = Clock.system(ZoneId.systemDefault());
  private volatile @Nullable Clock clock;

  PoolScheduler(PoolRegistry registry, String name) {
    this(registry.managed().named(name));
  }

  private PoolScheduler(ManagedPool managed) {
    super(managed);
    blank = new BlankContext(managed.contextCapture());
  }

  /**
   * Returns a scheduler on a pool of your own, as for a unit test. If that was built with a {@link
   * ManualClock}, {@link #getClock} follows it. No {@code pool.*} setting, customizer or decorator
   * applies. Closing either closes both.
   */
  public static PoolScheduler of(ScheduledThreadPool pool) {
    return new PoolScheduler(new ManagedPool(pool));
  }

  /**
   * Sets the wall clock for what is scheduled from now on; by default it is the system's. Start
   * times and triggers are read on it, and a trigger does not fire before this clock shows its
   * time. Delays and periods, also those of a {@link PeriodicTrigger}, do not depend on it.
   *
   * <p>Where a test moves the time by hand, only the clock's zone and present time are taken.
   */
  public void setClock(Clock clock) {
    requireNonNull(clock, "clock");
    Clock manual = managed.manualClock();
    this.clock =
        manual == null
            ? clock
            : Clock.offset(
                manual.withZone(clock.getZone()),
                Duration.between(manual.instant(), clock.instant()));
  }

  @Override
  public Clock getClock() {
    Clock set = clock;
    return set != null ? set : requireNonNullElse(managed.manualClock(), systemClock);
  }

  @Override
  public ScheduledThreadPool threadPool() {
    return (ScheduledThreadPool) managed.get();
  }

  @Override
  public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
    Runnable run = UnattendedRuns.marking(unlessResting(AgentSpans.around(task)));
    return managed.supervisor().setTimer(task, () -> startChain(run, trigger));
  }

  private @Nullable ScheduledFuture<?> startChain(Runnable run, Trigger trigger) {
    TriggerTask chain = new TriggerTask(threadPool(), blank, getClock(), run, trigger);
    try {
      return chain.start(managed.schedules()) ? unlessEnded(chain) : null;
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    requireNonNull(task, "task");
    Runnable run = task instanceof SchedulingAwareRunnable ? afterPause(task) : task;
    // A future keeps its own failure, and the pool must see that it is one to end it at shutdown.
    Runnable marked = task instanceof Future ? task : UnattendedRuns.marking(run);
    long delay = nanosUntil(startTime);
    return set(task, () -> threadPool().schedule(marked, delay, NANOSECONDS));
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
    return set(task, () -> threadPool().schedule(task, delay, unit));
  }

  @Override
  @SuppressWarnings("unchecked") // It is the future of this task.
  public <V extends @Nullable Object> ScheduledFuture<V> schedule(
      Callable<V> task, long delay, TimeUnit unit) {
    return (ScheduledFuture<V>) set(task, () -> threadPool().schedule(task, delay, unit));
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(
      Runnable task, long initialDelay, long period, TimeUnit unit) {
    return periodic(task, task, initialDelay, period, unit, true);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, long initialDelay, long delay, TimeUnit unit) {
    return periodic(task, task, initialDelay, delay, unit, false);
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
    return periodic(task, run, delay, nanos(period), NANOSECONDS, fixedRate);
  }

  private ScheduledFuture<?> periodic(
      Runnable given, Runnable run, long delay, long period, TimeUnit unit, boolean fixedRate) {
    Runnable each = unlessResting(run);
    Supplier<ScheduledFuture<?>> scheduling =
        fixedRate
            ? () -> threadPool().scheduleAtFixedRate(each, delay, period, unit)
            : () -> threadPool().scheduleWithFixedDelay(each, delay, period, unit);
    return set(given, () -> unlessEnded(blank.around(scheduling)));
  }

  private ScheduledFuture<?> set(Object given, Supplier<ScheduledFuture<?>> scheduling) {
    try {
      return requireNonNull(managed.supervisor().setTimer(given, scheduling));
    } catch (RejectedExecutionException e) {
      throw ManagedPool.translate(e);
    }
  }

  /** Looks after the schedule is in place, so that a closing context finds it or is found here. */
  private ScheduledFuture<?> unlessEnded(ScheduledFuture<?> schedule) {
    if (managed.schedules().hasEnded()) {
      schedule.cancel(false);
    }
    return schedule;
  }

  private long nanosUntil(Instant time) {
    var unused = threadPool(); // A customizer may give it a clock.
    return nanos(Duration.between(getClock().instant(), time));
  }

  /** Saturates, where {@code toNanos} would throw. */
  private static long nanos(Duration time) {
    return NANOSECONDS.convert(time);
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
