package dev.pool.spring;

import dev.pool.spring.Apps.Alarm;
import java.time.Clock;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Who provides the scheduler "ticks", for a scenario that must end alike on both. */
public enum Side {
  SPRING,
  POOL,
  /** Here even a fixed rate is a chain of one-shot timers. */
  POOL_WITH_DEADLINE;

  public ApplicationContextRunner app() {
    return app(new Alarm());
  }

  public ApplicationContextRunner app(Alarm alarm) {
    ApplicationContextRunner ours =
        Apps.runner(
                "pool.schedulers.ticks.uncaught-exception-handler=alarm",
                "pool.schedulers.ticks.core-size=1",
                "pool.shutdown-timeout=10m")
            .withBean("alarm", Alarm.class, () -> alarm);
    return switch (this) {
      case SPRING ->
          Apps.runner().withBean("ticks", ThreadPoolTaskScheduler.class, () -> springs(alarm));
      case POOL -> ours;
      case POOL_WITH_DEADLINE -> ours.withPropertyValues("pool.schedulers.ticks.run-timeout=1h");
    };
  }

  private static ThreadPoolTaskScheduler springs(Alarm alarm) {
    ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
    scheduler.setRemoveOnCancelPolicy(true);
    scheduler.setErrorHandler(failure -> alarm.uncaughtException(Thread.currentThread(), failure));
    return scheduler;
  }

  public static TaskScheduler ticks(ApplicationContext context) {
    return context.getBean("ticks", TaskScheduler.class);
  }

  public static TaskScheduler ticks(ApplicationContext context, Clock clock) {
    TaskScheduler ticks = ticks(context);
    if (ticks instanceof PoolScheduler ours) {
      ours.setClock(clock);
    } else {
      ((ThreadPoolTaskScheduler) ticks).setClock(clock);
    }
    return ticks;
  }
}
