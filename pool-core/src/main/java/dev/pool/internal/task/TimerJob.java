package dev.pool.internal.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.timer.Alarm;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A task that waits in the timer until it is due, and then in the queue like any other. */
public abstract class TimerJob<V extends @Nullable Object> extends Job<V>
    implements ScheduledFuture<V>, Alarm {
  private final long dueAt;
  private long arrival;

  TimerJob(Callable<V> callable, long dueAt) {
    super(callable);
    this.dueAt = dueAt;
  }

  TimerJob(Runnable runnable, long dueAt) {
    super(runnable, null);
    this.dueAt = dueAt;
  }

  @Override
  public long dueAt() {
    return dueAt;
  }

  @Override
  public final long arrival() {
    return arrival;
  }

  @Override
  public final void arrival(long number) {
    arrival = number;
  }

  @Override
  public final long getDelay(TimeUnit unit) {
    return unit.convert(dueAt() - requireNonNull(owner).timerTime().now(), NANOSECONDS);
  }

  @Override
  public final int compareTo(Delayed other) {
    if (other instanceof TimerJob<?> timer) {
      int byTime = Long.compare(dueAt(), timer.dueAt());
      return byTime != 0 ? byTime : Long.compare(arrival, timer.arrival);
    }
    return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
  }

  /** Only the pool runs a timer, or it could run early. */
  @Override
  public final void run() {}
}
