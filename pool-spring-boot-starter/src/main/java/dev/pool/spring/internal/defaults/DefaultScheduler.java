package dev.pool.spring.internal.defaults;

import jakarta.annotation.Priority;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;

/**
 * Keeps bare {@code Scheduled} methods and unnamed {@code TaskScheduler} injection points on the
 * scheduler that they would have without ours, in the way of {@link DefaultExecutor}.
 */
@Priority(Ordered.LOWEST_PRECEDENCE)
public final class DefaultScheduler implements TaskScheduler, Forwarder {
  private final TaskScheduler target;

  DefaultScheduler(Object target) {
    this.target =
        target instanceof TaskScheduler scheduler
            ? scheduler
            : new ConcurrentTaskScheduler((ScheduledExecutorService) target);
  }

  @Override
  public Clock getClock() {
    return target.getClock();
  }

  @Override
  public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
    return target.schedule(task, trigger);
  }

  @Override
  public ScheduledFuture<?> schedule(Runnable task, Instant startTime) {
    return target.schedule(task, startTime);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant startTime, Duration period) {
    return target.scheduleAtFixedRate(task, startTime, period);
  }

  @Override
  public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
    return target.scheduleAtFixedRate(task, period);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(
      Runnable task, Instant startTime, Duration delay) {
    return target.scheduleWithFixedDelay(task, startTime, delay);
  }

  @Override
  public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
    return target.scheduleWithFixedDelay(task, delay);
  }
}
