package dev.pool.spring;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import java.time.Instant;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.Assert;

/** A trigger whose next timer meets a full, broken or closed scheduler. */
@Timeout(120)
class FullSchedulerTest {

  private final ApplicationContextRunner app =
      runner(
              "pool.schedulers.ticks.core-size=1",
              "pool.schedulers.ticks.queue-capacity=1",
              "pool.defaults.uncaught-exception-handler=alarm")
          .withBean("alarm", Alarm.class);

  /** A schedule of two runs, and a task that took the only place during the first. */
  private record Crowded(Future<?> schedule, Future<?> intruder, AtomicInteger runs) {
    static Crowded start(PoolScheduler ticks, long intrudersDays) throws InterruptedException {
      AtomicInteger runs = new AtomicInteger();
      try (Gate firstRun = new Gate()) {
        Runnable task =
            () -> {
              runs.incrementAndGet();

              firstRun.call();
            };
        Future<?> schedule = ticks.schedule(task, history -> runs.get() < 2 ? Instant.now() : null);
        firstRun.entered.await();
        return new Crowded(schedule, ticks.schedule(() -> {}, intrudersDays, DAYS), runs);
      }
    }
  }

  @Test
  void scheduleGoesOnThoughItsPlaceWasTaken() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          Crowded crowded = Crowded.start(ticks, 1);
          crowded.schedule().get();
          assertThat(crowded.runs()).hasValue(2);
          assertThat(crowded.intruder()).isNotDone();
          assertThat(ticks.stats().rejectedCount()).isZero();
          assertThat(context.getBean(Alarm.class).heard).isEmpty();
        });
  }

  @Test
  void workerDoesNotWaitForRoomThatOnlyItCanMake() {
    app.withPropertyValues(
            "pool.schedulers.ticks.rejection-policy=block",
            "pool.schedulers.ticks.block-timeout=1d",
            "pool.shutdown-timeout=0")
        .run(
            context -> {
              Crowded crowded = Crowded.start(context.getBean(PoolScheduler.class), 0);
              crowded.schedule().get(20, SECONDS);
              assertThat(crowded.intruder()).isDone();
              assertThat(crowded.runs()).hasValue(2);
            });
  }

  @Test
  void shuttingDownThePoolBehindTheBeanEndsASchedule() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          Future<?> schedule = ticks.schedule(() -> {}, history -> Instant.MAX);
          ticks.threadPool().shutdownNow();
          assertThat(schedule).isCancelled();
        });
  }

  @Test
  void refusalThatIsNotForLackOfRoomEndsTheScheduleAndIsReported() {
    AtomicBoolean broken = new AtomicBoolean();
    TaskDecorator fragile =
        task -> {
          Assert.state(!broken.get(), "broken decorator");
          return task;
        };
    app.withBean(TaskDecorator.class, () -> fragile)
        .run(
            context -> {
              Future<?> schedule =
                  context
                      .getBean(PoolScheduler.class)
                      .schedule(() -> broken.set(true), history -> Instant.now());
              assertThatThrownBy(schedule::get).hasRootCauseMessage("broken decorator");
              assertThat(context.getBean(Alarm.class).heard.take().failure())
                  .hasRootCauseMessage("broken decorator");
            });
  }
}
