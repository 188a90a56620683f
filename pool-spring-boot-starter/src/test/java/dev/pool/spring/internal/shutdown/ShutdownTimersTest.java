package dev.pool.spring.internal.shutdown;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.internal.shutdown.ShutdownTest.startClosing;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pool.DropReason;
import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolScheduler;
import dev.pool.spring.Side;
import dev.pool.spring.internal.shutdown.ShutdownTest.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

/** A close that waits for the wrong thing takes an hour here, and so fails the time limit. */
@Timeout(120)
class ShutdownTimersTest {
  private final ApplicationContextRunner app =
      runner(
              "pool.shutdown-timeout=1h",
              "pool.executors.orders.core-size=1",
              "pool.schedulers.ticks.core-size=1",
              "pool.schedulers.other.core-size=1")
          .withBean(Orders.class);

  @Test
  void delayedWritesRunBeforeAnyBeanIsDestroyed() {
    app.withBean(Resource.class)
        .run(
            context -> {
              Resource resource = context.getBean(Resource.class);
              PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
              AtomicInteger written = new AtomicInteger();
              Runnable write = () -> written.addAndGet(resource.open ? 1 : 0);
              for (int i = 0; i < 50; i++) {
                ticks.schedule(write, 500, MILLISECONDS);
                ticks.schedule(write, Instant.now().plusMillis(500));
              }
              context.close();
              assertThat(written).hasValue(100);
            });
  }

  @Test
  void workThatTheLastTimerHandsOnFinishesToo() {
    app.run(
        context -> {
          PoolExecutor orders = context.getBean("orders", PoolExecutor.class);
          Future<Future<String>> handedOn =
              context
                  .getBean("ticks", PoolScheduler.class)
                  .schedule(() -> orders.submit(Apps::threadName), 200, MILLISECONDS);
          context.close();
          assertThat(handedOn.get().get()).isEqualTo("orders-1");
        });
  }

  @Test
  void taskThatWaitsForItsRetriesFinishes() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          Future<String> call;
          Future<?> closed;
          try (Gate unused = Gate.occupy(context.getBean("orders", PoolExecutor.class))) {
            call = context.getBean(Orders.class).future(() -> retried(ticks, 5).join());
            closed = startClosing(context);
          }
          closed.get();
          assertThat(call.get()).isEqualTo("ticks-1");
        });
  }

  /** Backs off as a retry library does: each attempt sets the timer of the next. */
  private static CompletableFuture<String> retried(PoolScheduler ticks, int failures) {
    if (failures == 0) {
      return CompletableFuture.completedFuture(Apps.threadName());
    }
    CompletableFuture<String> result = new CompletableFuture<>();
    ticks.schedule(
        () -> retried(ticks, failures - 1).thenAccept(result::complete), 20, MILLISECONDS);
    return result;
  }

  @Test
  void timerThatSetsItselfAgainHoldsNothingUp() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          CompletableFuture<String> endless = retried(ticks, Integer.MAX_VALUE);
          context.close();
          assertThat(endless).isNotDone();
          assertThat(ticks.awaitTermination(60, SECONDS)).isTrue();
        });
  }

  @Test
  void timerThatIsCancelledDuringTheCloseIsNoLongerAwaited() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          Future<?> guard = ticks.schedule(() -> {}, 30, MINUTES);
          Future<?> closed = startClosing(context);
          assertThat(guard.cancel(false)).isTrue();
          closed.get();
          assertThat(ticks.stats().droppedCount(DropReason.SHUTDOWN)).isZero();
        });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void farAndLateTimersAreDroppedAsShutdownInOneLine(CapturedOutput output) {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          PoolScheduler other = context.getBean("other", PoolScheduler.class);
          FutureTask<String> foreign = new FutureTask<>(() -> "never");
          ticks.schedule(foreign, Instant.now().plus(Duration.ofHours(2)));
          Future<?> far = ticks.schedule(() -> {}, 2, HOURS);
          Future<?> late;
          Future<?> closed;
          try (Gate unused = Gate.occupy(other)) {
            closed = startClosing(context);
            late = other.schedule(() -> {}, 30, MINUTES);
          }
          closed.get();
          assertThat(List.of(foreign, far, late)).allMatch(Future::isCancelled);
          assertThat(ticks.stats().droppedCount(DropReason.SHUTDOWN)).isEqualTo(2);
          assertThat(other.stats().droppedCount(DropReason.SHUTDOWN)).isEqualTo(1);
          assertThat(ticks.stats().droppedCount(DropReason.CANCELLED)).isZero();
          assertThat(
                  output.getAll().lines().filter(line -> line.matches(".*WARN.*'(ticks|other)'.*")))
              .singleElement()
              .asString()
              .contains("2 of pool 'ticks'", "1 of pool 'other'");
        });
  }

  @Test
  void failureOfAnAwaitedTimerIsHeard() {
    app.withPropertyValues("pool.defaults.uncaught-exception-handler=alarm")
        .withBean("alarm", Alarm.class)
        .run(
            context -> {
              Alarm alarm = context.getBean(Alarm.class);
              context
                  .getBean("ticks", PoolScheduler.class)
                  .schedule(() -> Integer.parseInt("x"), 200, MILLISECONDS);
              context.close();
              assertThat(alarm.heard.take().failure()).isInstanceOf(NumberFormatException.class);
            });
  }

  @Test
  void timerThatClosesTheContextDoesNotWaitForTimersThatNeedItsThread() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          Future<?> next = ticks.schedule(() -> {}, 30, MINUTES);
          ticks.schedule(context::close, 0, SECONDS).get();
          assertThat(next).isCancelled();
        });
  }

  @ParameterizedTest
  @EnumSource
  void schedulesEndWhileATaskStillRuns(Side side) {
    side.app()
        .run(
            context -> {
              TaskScheduler ticks = Side.ticks(context);
              Gate gate = new Gate();
              Duration period = Duration.ofMinutes(5);
              Instant start = Instant.now().plus(period);
              Future<?> rate = ticks.scheduleAtFixedRate(() -> {}, start, period);
              Future<?> delay = ticks.scheduleWithFixedDelay(() -> {}, start, period);
              Future<?> cron = ticks.schedule(() -> {}, new CronTrigger("0 0 0 29 2 *"));
              ticks.schedule(gate::call, Instant.now());
              gate.entered.await();
              Future<?> closed =
                  CompletableFuture.runAsync(context::close, new SimpleAsyncTaskExecutor());
              await().atMost(60, SECONDS).until(() -> rate.isCancelled() && delay.isCancelled());
              gate.close();
              closed.get();
              assertThat(cron).isCancelled();
            });
  }

  @Test
  void scheduleThatBeginsDuringTheCloseIsCancelledAtOnce() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          Future<?> closed;
          try (Gate unused = Gate.occupy(ticks)) {
            closed = startClosing(context);
            assertThat(ticks.scheduleAtFixedRate(() -> {}, Duration.ofMillis(1)).isCancelled())
                .isTrue();
            assertThat(ticks.schedule(() -> {}, history -> Instant.now()).isCancelled()).isTrue();
          }
          closed.get();
        });
  }
}
