package dev.pool.spring.internal.context;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.util.ReflectionUtils;

/**
 * The OpenTelemetry Java agent opens a span for each run of a repeating task, but only if the task
 * was given to one of Spring's own schedulers. So we give it to one, and take it back wrapped.
 */
public final class AgentSpans {
  private AgentSpans() {}

  /** Returns the task as the agent wraps it, or as it is if there is no agent. */
  public static Runnable around(Runnable task) {
    requireNonNull(task, "task");
    if (!TaskContexts.HAS_AGENT) {
      return task;
    }
    Catcher catcher = new Catcher();
    ConcurrentTaskScheduler springs = new ConcurrentTaskScheduler(catcher);
    springs.setErrorHandler(ReflectionUtils::rethrowRuntimeException);
    var unused = springs.scheduleWithFixedDelay(task, Duration.ZERO);
    return requireNonNull(catcher.caught);
  }

  /** Schedules nothing and starts no thread. */
  private static final class Catcher extends ScheduledThreadPoolExecutor {
    @Nullable Runnable caught;

    Catcher() {
      super(0);
    }

    @Override
    public @Nullable ScheduledFuture<?> scheduleWithFixedDelay(
        Runnable task, long initialDelay, long delay, TimeUnit unit) {
      caught = task;
      return null;
    }
  }
}
