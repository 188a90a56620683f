package dev.pool.spring.test;

import dev.pool.spring.internal.schedule.ForwardingTimer;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timer of the application's own, which is set anew for each test until its owner cancels it. */
final class StandingTimer extends ForwardingTimer {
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
  protected Future<?> outcome() {
    return current;
  }

  @Override
  public long getDelay(TimeUnit unit) {
    return current.getDelay(unit);
  }
}
