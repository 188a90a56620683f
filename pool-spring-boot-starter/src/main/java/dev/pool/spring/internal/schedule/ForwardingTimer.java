package dev.pool.spring.internal.schedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The future of a schedule that sets one timer after another. */
public abstract class ForwardingTimer implements ScheduledFuture<@Nullable Object> {
  /** Returns the future that says whether and how the schedule has ended. */
  protected abstract Future<?> outcome();

  @Override
  public final boolean isCancelled() {
    return outcome().isCancelled();
  }

  @Override
  public final boolean isDone() {
    return outcome().isDone();
  }

  @Override
  public final @Nullable Object get() throws InterruptedException, ExecutionException {
    return outcome().get();
  }

  @Override
  public final @Nullable Object get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return outcome().get(timeout, unit);
  }

  @Override
  public final int compareTo(Delayed other) {
    return other == this ? 0 : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
  }
}
