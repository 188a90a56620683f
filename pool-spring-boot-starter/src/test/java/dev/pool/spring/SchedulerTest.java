package dev.pool.spring;

import static dev.pool.spring.Apps.runner;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.spy;

import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;

@Timeout(120)
class SchedulerTest {
  private final ApplicationContextRunner app =
      runner("pool.schedulers.ticks.core-size=1", "pool.defaults.uncaught-exception-handler=alarm")
          .withBean("alarm", Alarm.class);

  @Configuration(proxyBeanMethods = false)
  @EnableScheduling
  static class FailingJobs {
    @Scheduled(fixedRate = 50, scheduler = "ticks")
    void rate() {
      throw new IllegalStateException("rate");
    }

    @Scheduled(fixedDelay = 50, initialDelay = 1, scheduler = "ticks")
    void delay() {
      throw new IllegalStateException("delay");
    }

    @Scheduled(cron = "* * * * * *", scheduler = "ticks")
    void cron() {
      throw new IllegalStateException("cron");
    }

    @Scheduled(initialDelay = 1, scheduler = "ticks")
    void once() {
      throw new IllegalStateException("once");
    }
  }

  @Test
  void failingScheduledMethodsAreReportedAndKeepTheirSchedule() {
    app.withUserConfiguration(FailingJobs.class)
        .run(
            context -> {
              BlockingQueue<Alarm.Heard> heard = context.getBean(Alarm.class).heard;
              List<String> missing =
                  new ArrayList<>(
                      List.of("rate", "rate", "delay", "delay", "cron", "cron", "once"));
              while (!missing.isEmpty()) {
                Alarm.Heard next = heard.take();
                assertThat(next.thread()).isEqualTo("ticks-1");
                missing.remove(next.failure().getMessage());
              }
              assertThat(context.getBean(PoolScheduler.class).stats().failedCount())
                  .isGreaterThanOrEqualTo(7);
            });
  }

  @Test
  void periodicTaskOfTheJdkInterfaceEndsWhenItFails() {
    app.run(
        context -> {
          Runnable failing =
              () -> {
                throw new IllegalStateException("over");
              };
          Future<?> task =
              context.getBean(PoolScheduler.class).scheduleAtFixedRate(failing, 0, 1, MILLISECONDS);
          assertThatThrownBy(task::get).hasRootCauseMessage("over");
          assertThat(context.getBean(Alarm.class).heard.take().failure()).hasMessage("over");
        });
  }

  @Test
  void repeatingTaskKeepsItsScheduleAfterARunTimeout() {
    app.withPropertyValues("pool.schedulers.ticks.run-timeout=20ms")
        .run(
            context -> {
              CountDownLatch interruptedRuns = new CountDownLatch(3);
              context
                  .getBean(PoolScheduler.class)
                  .scheduleAtFixedRate(
                      () -> {
                        new Gate().call();
                        interruptedRuns.countDown();
                      },
                      Duration.ofMillis(1));
              assertThat(interruptedRuns.await(60, SECONDS)).isTrue();
            });
  }

  @Test
  void repeatingTaskOutlastsTheQueueTimeout() {
    app.run(
        context -> {
          PoolScheduler scheduler = context.getBean(PoolScheduler.class);
          CountDownLatch runs = new CountDownLatch(2);
          try (Gate unused = Gate.occupy(scheduler)) {
            scheduler.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(10)));
            scheduler.scheduleWithFixedDelay(runs::countDown, Duration.ofMillis(1));
            assertThatThrownBy(scheduler.schedule(() -> {}, 5, MILLISECONDS)::get)
                .hasCauseInstanceOf(TimeoutException.class);
          }
          assertThat(runs.await(60, SECONDS)).isTrue();
        });
  }

  @Test
  void oneShotTaskFailsItsFuture() {
    app.run(
        context -> {
          Future<?> task =
              context
                  .getBean(PoolScheduler.class)
                  .schedule(
                      () -> {
                        throw new IllegalStateException("once");
                      },
                      Instant.MIN);
          assertThatThrownBy(task::get).hasRootCauseMessage("once");
        });
  }

  @Test
  void triggerSeesItsHistoryAndItsFutureEndsWithIt() {
    app.run(
        context -> {
          List<Instant> lastDue = new CopyOnWriteArrayList<>();
          Trigger twice =
              history -> {
                lastDue.add(history.lastScheduledExecution());
                return lastDue.size() <= 2 ? Instant.ofEpochSecond(lastDue.size()) : null;
              };
          PoolScheduler scheduler = context.getBean(PoolScheduler.class);
          AtomicInteger runs = new AtomicInteger();
          scheduler.schedule(runs::incrementAndGet, twice).get();
          assertThat(runs).hasValue(2);
          assertThat(lastDue)
              .containsExactly(null, Instant.ofEpochSecond(1), Instant.ofEpochSecond(2));
          Future<?> never = scheduler.schedule(runs::incrementAndGet, history -> null);
          assertThat(never).isNull();
        });
  }

  @Test
  void triggerThatThrowsIsReportedAndFailsItsFuture() {
    app.run(
        context -> {
          Trigger broken =
              history -> {
                Assert.state(history.lastCompletion() == null, "no next time");
                return Instant.now();
              };
          assertThatThrownBy(context.getBean(PoolScheduler.class).schedule(() -> {}, broken)::get)
              .hasRootCauseMessage("no next time");
          assertThat(context.getBean(Alarm.class).heard.take().failure())
              .hasMessage("no next time");
        });
  }

  @Test
  void farTriggerSaturatesAndCancellingFreesItsTimer() {
    app.run(
        context -> {
          PoolScheduler scheduler = context.getBean(PoolScheduler.class);
          ScheduledFuture<?> task = scheduler.schedule(() -> {}, history -> Instant.MAX);
          assertThat(task.getDelay(TimeUnit.DAYS)).isGreaterThan(10_000);
          assertThat(task.cancel(false)).isTrue();
          assertThat(task.cancel(false)).isFalse();
          assertThat(scheduler.stats().timerCount()).isZero();
        });
  }

  @Test
  void triggerCancelledWhileItPicksItsNextTimeLeavesNoTimer() {
    app.run(
        context -> {
          PoolScheduler scheduler = context.getBean(PoolScheduler.class);
          Gate picking = new Gate();
          Trigger slow =
              history -> {
                if (history.lastCompletion() == null) {
                  return Instant.now();
                }
                picking.call();
                return Instant.MAX;
              };
          ScheduledFuture<?> task = scheduler.schedule(() -> {}, slow);
          picking.entered.await();
          task.cancel(false);
          picking.close();
          scheduler.threadPool().awaitIdle(Duration.ofMinutes(1));
          assertThat(scheduler.stats().timerCount()).isZero();
        });
  }

  @Test
  void triggerWhoseFirstRunOvertakesItsSchedulingStillCancelsItsNewestTimer() {
    app.run(
        context -> {
          PoolScheduler scheduler = spy(context.getBean(PoolScheduler.class));
          doAnswer(
                  first -> {
                    Future<?> timer = (Future<?>) first.callRealMethod();
                    timer.get();
                    return timer;
                  })
              .doCallRealMethod()
              .when(scheduler)
              .schedule(any(Runnable.class), anyLong(), any());
          Trigger nowThenNever =
              history -> history.lastCompletion() == null ? Instant.now() : Instant.MAX;
          scheduler.schedule(() -> {}, nowThenNever).cancel(false);
          assertThat(scheduler.stats().timerCount()).isZero();
        });
  }

  @Test
  void shuttingDownTheBeanEndsItsTriggers() {
    app.run(
        context -> {
          PoolScheduler scheduler = context.getBean(PoolScheduler.class);
          ScheduledFuture<?> task = scheduler.schedule(() -> {}, history -> Instant.MAX);
          scheduler.close();
          assertThat(task.isCancelled()).isTrue();
          assertThatThrownBy(() -> scheduler.schedule(() -> {}, Instant.now()))
              .isInstanceOf(TaskRejectedException.class);
        });
  }

  @Test
  void triggersRunDoesNotInheritTheMdcOfTheRunBefore() {
    app.run(
        context -> {
          List<String> seen = new CopyOnWriteArrayList<>();
          Runnable untidy =
              () -> {
                seen.add(MDC.get("request"));
                MDC.put("request", "left behind");
              };
          try (var unused = MDC.putCloseable("request", "7")) {
            context
                .getBean(PoolScheduler.class)
                .schedule(untidy, history -> seen.size() < 2 ? Instant.now() : null)
                .get();
          }
          assertThat(seen).containsExactly("7", "7");
        });
  }
}
