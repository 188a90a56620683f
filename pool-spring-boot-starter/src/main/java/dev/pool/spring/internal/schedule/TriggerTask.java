package dev.pool.spring.internal.schedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.FrameworkAccess;
import dev.pool.ScheduledThreadPool;
import dev.pool.spring.internal.context.BlankContext;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.PeriodicTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/**
 * A task on a {@link Trigger}, such as a cron expression: a chain of one-shot timers, each set by
 * the run before. As a future it ends when it is cancelled or the trigger has no more times.
 *
 * <p>Each timer's task is this object, because the pool never lets a future made elsewhere expire.
 * One lost link would end the whole chain.
 */
public final class TriggerTask extends ForwardingTimer implements Runnable {
  private final ScheduledThreadPool pool;
  private final BlankContext blank;
  private final Runnable task;
  private final Trigger trigger;
  private final Clock clock;
  private final SimpleTriggerContext history;
  private final CompletableFuture<@Nullable Object> end = new CompletableFuture<>();
  private final AtomicReference<@Nullable Link> newest = new AtomicReference<>();

  // Written before a timer is set and read by its run, so never by two threads at once.
  private long links;
  private Instant due = Instant.MIN;

  private record Link(long number, ScheduledFuture<?> timer) {}

  public TriggerTask(
      ScheduledThreadPool pool, BlankContext blank, Clock wall, Runnable task, Trigger trigger) {
    this.pool = pool;
    this.blank = blank;
    this.task = task;
    this.trigger = trigger;
    // A period is a length of time, which a step of the wall clock does not change. A subclass may
    // name times of day. A manual clock is steady as it is.
    this.clock =
        trigger.getClass() == PeriodicTrigger.class && FrameworkAccess.clockOf(pool) == null
            ? new SteadyClock().withZone(wall.getZone())
            : wall;
    this.history = new SimpleTriggerContext(clock);
  }

  /** Sets the first timer. Returns false if the trigger never fires. */
  public boolean start(Schedules live) {
    Instant first = trigger.nextExecution(history);
    if (first == null) {
      return false;
    }
    live.add(this);
    var unused = end.whenComplete((result, failure) -> live.remove(this));
    try {
      setTimer(first);
    } catch (RuntimeException refusal) {
      cancel(false);
      throw refusal;
    }
    return true;
  }

  private void setTimer(Instant time) {
    long number = links++;
    due = time;
    long delay = NANOSECONDS.convert(Duration.between(clock.instant(), time));
    ScheduledFuture<?> timer =
        blank.around(
            () ->
                number > 0
                    ? pool.scheduleSuccessor(this, delay, NANOSECONDS)
                    : pool.schedule(this, delay, NANOSECONDS));
    // The timer may have fired and set its successor already, which must then stay the newest.
    newest.updateAndGet(
        link -> link == null || link.number < number ? new Link(number, timer) : link);
    // Look again: a cancel that came before the line above has seen only the timer before.
    if (end.isCancelled()) {
      timer.cancel(false);
    }
  }

  @Override
  public void run() {
    if (end.isDone()) {
      return;
    }
    Instant started = clock.instant();
    if (started.isBefore(due)) {
      continueAt(() -> due); // The wall clock was set back while the timer waited.
      return;
    }
    try {
      task.run();
    } finally {
      continueAt(() -> timeAfter(started)); // What the task threw fails only this run's timer.
    }
  }

  private @Nullable Instant timeAfter(Instant started) {
    history.update(due, started, clock.instant());
    return trigger.nextExecution(history);
  }

  private void continueAt(Supplier<@Nullable Instant> time) {
    try {
      Instant next = end.isDone() ? null : time.get();
      if (next == null) {
        end.complete(null);
      } else {
        setTimer(next);
      }
    } catch (Throwable failure) {
      if (pool.isShutdown()) {
        end.cancel(false);
      } else if (end.completeExceptionally(failure)) {
        FrameworkAccess.reportFailure(pool, failure);
      }
    }
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    boolean cancelled = !end.isDone() && end.cancel(false);
    Link link = newest.get();
    if (cancelled && link != null) {
      link.timer.cancel(mayInterruptIfRunning);
    }
    return cancelled;
  }

  @Override
  protected Future<?> outcome() {
    return end;
  }

  @Override
  public long getDelay(TimeUnit unit) {
    Link link = newest.get();
    return link == null ? 0 : link.timer.getDelay(unit);
  }
}
