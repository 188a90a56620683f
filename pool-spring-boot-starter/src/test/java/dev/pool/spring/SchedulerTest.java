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

import brave.Tracing;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;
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
  void oneShotTaskIsReportedOnceAndFailsItsFuture() {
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
          Alarm alarm = context.getBean(Alarm.class);
          assertThat(alarm.heard.take().failure()).hasMessage("once");
          context.close(); // A pool that ends reports the failures that nobody has read.
          assertThat(alarm.heard).isEmpty();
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
  void onlyAOneShotTaskGetsTheMdcOfWhoeverScheduledIt() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          Duration period = Duration.ofMillis(1);
          List<Function<Runnable, Future<?>>> repeating =
              List.of(
                  task -> ticks.schedule(task, history -> Instant.now()),
                  task -> ticks.scheduleAtFixedRate(task, period),
                  task -> ticks.scheduleWithFixedDelay(task, period),
                  task -> ticks.scheduleAtFixedRate(task, 0, 1, MILLISECONDS),
                  task -> ticks.scheduleWithFixedDelay(task, 0, 1, MILLISECONDS));
          try (var unused = MDC.putCloseable("request", "7")) {
            for (Function<Runnable, Future<?>> scheduling : repeating) {
              assertThat(requestsSeen(2, scheduling)).containsExactly("null", "null");
            }
            assertThat(requestsSeen(1, task -> ticks.schedule(task, Instant.now())))
                .containsExactly("7");
          }
        });
  }

  /** Each run leaves an entry behind, which the next must not find. */
  private static List<String> requestsSeen(int runs, Function<Runnable, Future<?>> scheduling)
      throws InterruptedException {
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    Future<?> schedule =
        scheduling.apply(
            () -> {
              seen.add(String.valueOf(MDC.get("request")));
              MDC.put("request", "left behind");
            });
    List<String> first = new ArrayList<>();
    while (first.size() < runs) {
      first.add(seen.take());
    }
    schedule.cancel(false);
    return first;
  }

  @Test
  void repeatingTaskIsNoPartOfTheTraceThatScheduledIt() {
    try (Tracing tracing = Tracing.newBuilder().build()) {
      Tracer tracer =
          new BraveTracer(
              tracing.tracer(), new BraveCurrentTraceContext(tracing.currentTraceContext()));
      ObservationRegistry registry = ObservationRegistry.create();
      registry.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
      BlockingQueue<String> traces = new LinkedBlockingQueue<>();
      Runnable look =
          () ->
              Observation.createNotStarted("run", registry)
                  .observe(() -> traces.add(tracer.currentSpan().context().traceId()));
      app.withPropertyValues("pool.schedulers.ticks.context=all")
          .run(
              context -> {
                PoolScheduler ticks = context.getBean(PoolScheduler.class);
                try (var unused = Observation.start("request", registry).openScope()) {
                  String request = tracer.currentSpan().context().traceId();
                  ticks.scheduleAtFixedRate(look, Duration.ofDays(1));
                  assertThat(traces.take()).isNotEqualTo(request);
                  ticks.schedule(look, new PeriodicTrigger(Duration.ofDays(1)));
                  assertThat(traces.take()).isNotEqualTo(request);
                  ticks.schedule(look, Instant.now());
                  assertThat(traces.take()).isEqualTo(request);
                }
              });
    }
  }

  @Test
  void cancelTimersCancelsAWaitingCronSchedule() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean(PoolScheduler.class);
          Future<?> schedule = ticks.schedule(() -> {}, new CronTrigger("0 0 0 29 2 *"));
          ticks.threadPool().cancelTimers();
          assertThat(schedule).isCancelled();
          assertThat(ticks.stats().timerCount()).isZero();
        });
  }
}
