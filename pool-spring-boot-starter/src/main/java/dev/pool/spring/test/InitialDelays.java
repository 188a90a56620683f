package dev.pool.spring.test;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledFuture;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Makes the {@code initialDelay} of a {@code Scheduled} method exact. Spring adds it to the time of
 * its router, which is the system's, and our schedulers' time is behind that by the start-up.
 */
final class InitialDelays implements SchedulingConfigurer, Ordered, DisposableBean {
  private final Router router;

  InitialDelays(BeanFactory beans, Clock clock) {
    router = new Router(clock);
    router.setBeanFactory(beans);
  }

  /** The application's own configurers have the last word. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void configureTasks(ScheduledTaskRegistrar registrar) {
    if (registrar.getScheduler() instanceof TaskSchedulerRouter) {
      registrar.setTaskScheduler(router);
    }
  }

  @Override
  public void destroy() {
    router.destroy();
  }

  /**
   * Shows the standing time, and carries a start time over to the clock of the task's scheduler.
   */
  private static final class Router extends TaskSchedulerRouter {
    private final Clock clock;

    Router(Clock clock) {
      this.clock = clock;
    }

    @Override
    public Clock getClock() {
      return clock;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
      return super.schedule(task, onItsClock(task, start));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
      return super.scheduleAtFixedRate(task, onItsClock(task, start), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
      return super.scheduleWithFixedDelay(task, onItsClock(task, start), delay);
    }

    private Instant onItsClock(Runnable task, Instant start) {
      Duration delay = Duration.between(clock.instant(), start);
      return determineTargetScheduler(task).getClock().instant().plus(delay);
    }
  }
}
