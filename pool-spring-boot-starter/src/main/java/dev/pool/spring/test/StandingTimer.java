package dev.pool.spring.test;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer of the application's own, which is set anew for each test until its owner cancels it. */
final class StandingTimer implements ScheduledFuture<@Nullable Object> {
  private final Supplier<? extends @Nullable ScheduledFuture<?>> setting;
  private volatile ScheduledFuture<?> current;
  private boolean cancelledByOwner; // Guarded by this.

  StandingTimer(
      ScheduledFuture<?> first, Supplier<? extends @Nullable ScheduledFuture<?>> setting) {
    this.current = first;
    this.setting = setting;
  }

  void suspend() {
    current.cancel(false);
  }

  synchronized void startOver() {
    ScheduledFuture<?> next = cancelledByOwner ? null : setting.get();
    if (next != null) {
      current = next;
    }
  }

  @Override
  public synchronized boolean cancel(boolean mayInterruptIfRunning) {
    cancelledByOwner = true;
    return current.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean isCancelled() {
    return current.isCancelled();
  }

  @Override
  public boolean isDone() {
    return current.isDone();
  }

  @Override
  public @Nullable Object get() throws InterruptedException, ExecutionException {
    return current.get();
  }

  @Override
  public @Nullable Object get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return current.get(timeout, unit);
  }

  @Override
  public long getDelay(TimeUnit unit) {
    return current.getDelay(unit);
  }

  @Override
  public int compareTo(Delayed other) {
    return Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
  }
}
