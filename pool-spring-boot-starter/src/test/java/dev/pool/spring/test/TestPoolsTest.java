package dev.pool.spring.test;

import static dev.pool.spring.Apps.runner;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import dev.pool.spring.PoolScheduler;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.support.CronTrigger;

@Timeout(120)
class TestPoolsTest {
  @Configuration(proxyBeanMethods = false)
  @AutoConfigureTestPools
  static class Support {}

  private final IOException failure = new IOException("no stock");
  private final Callable<?> failing =
      () -> {
        throw failure;
      };

  private final ApplicationContextRunner app =
      runner(
              "pool.shutdown-timeout=1h",
              "pool.defaults.uncaught-exception-handler=alarm",
              "pool.executors.orders.core-size=2",
              "pool.executors.mail.core-size=2",
              "pool.schedulers.ticks.core-size=2",
              "pool.schedulers.limited.run-timeout=1h")
          .withBean("alarm", Alarm.class)
          .withUserConfiguration(Support.class, Billing.class);

  private static void bounce(Executor here, Executor there, AtomicInteger left) {
    here.execute(
        () -> {
          if (left.decrementAndGet() > 0) {
            bounce(there, here, left);
          }
        });
  }

  @Test
  void awaitIdleFollowsWorkFromPoolToPool() {
    app.run(
        context -> {
          AtomicInteger left = new AtomicInteger(20_000);
          bounce(
              context.getBean("orders", Executor.class),
              context.getBean("mail", Executor.class),
              left);
          context.getBean(TestPools.class).awaitIdle(ofMinutes(1));
          assertThat(left).hasValue(0);
        });
  }

  @Test
  void voidMethodsFailureFailsTheTestOnceAndTheHandlersStillHear() {
    List<Throwable> heard = new CopyOnWriteArrayList<>();
    AsyncConfigurer configurer =
        new AsyncConfigurer() {
          @Override
          public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (thrown, method, arguments) -> heard.add(thrown);
          }
        };
    app.withBean(AsyncConfigurer.class, () -> configurer)
        .run(
            context -> {
              TestPools pools = context.getBean(TestPools.class);
              context.getBean(Orders.class).run(failing);
              assertThatThrownBy(pools::awaitIdle)
                  .isInstanceOf(AssertionError.class)
                  .hasMessageContaining("pool 'orders'")
                  .hasCause(failure)
                  .hasNoSuppressedExceptions();
              pools.awaitIdle();
              assertThat(heard).containsExactly(failure);
              assertThat(context.getBean(Alarm.class).heard).hasSize(1);
            });
  }

  @Test
  void futuresFailureFailsTheTestOnlyIfNobodyReadIt() {
    app.run(
        context -> {
          TestPools pools = context.getBean(TestPools.class);
          Orders orders = context.getBean(Orders.class);
          assertThatThrownBy(orders.completable(failing)::get).hasCause(failure);
          orders.completable(failing).exceptionally(thrown -> null);
          pools.awaitIdle();

          List<Future<?>> unread = List.of(orders.future(failing), orders.completable(failing));
          assertThatThrownBy(pools::awaitIdle).hasCause(failure).hasMessageContaining("1 more");
          assertThat(unread).allMatch(Future::isDone);
        });
  }

  @Test
  void poolsThatDoNotSettleShowWhatTheirThreadsDo() {
    app.run(
        context -> {
          TestPools pools = context.getBean(TestPools.class);
          try (Gate unused = Gate.occupy(context.getBean("mail", PoolExecutor.class))) {
            assertThatThrownBy(() -> pools.awaitIdle(ofMillis(10)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("Pool 'mail'", "Gate.call")
                .hasMessageNotContaining("Pool 'orders'");
            assertThatThrownBy(() -> pools.advance(ofDays(1), ofMillis(10)))
                .hasMessageContaining("Gate.call");
          }
        });
  }

  @Test
  void nothingRunsUnaskedAndTheContextClosesWithoutWaitingForTimers() {
    app.run(
        context -> {
          Billing billing = context.getBean(Billing.class);
          context.getBean(TestPools.class).awaitIdle();
          assertThat(context.getBean("ticks", PoolScheduler.class).getClock().instant())
              .isEqualTo(billing.start);
          context.close();
          assertThat(billing.runs).isEmpty();
        });
  }

  @Test
  void weekPassesInOrderAndEachRunSeesItsExactTime() {
    app.run(
        context -> {
          Billing billing = context.getBean(Billing.class);
          TestPools pools = context.getBean(TestPools.class);
          pools.advance(ofDays(7));

          assertThat(billing.runs).extracting(Billing.Run::at).isSorted();
          assertThat(billing.timesOf("minutely")).hasSize(7 * 24 * 60 + 1).startsWith(ZERO);
          assertThat(billing.timesOf("hourly"))
              .hasSize(7 * 24)
              .startsWith(ofMinutes(30), ofMinutes(90));
          assertThat(billing.timesOf("once")).containsExactly(ofMinutes(5));
          assertThat(billing.timesOf("warm-up")).containsExactly(ofSeconds(90));
          assertThat(billing.timesOf("nightly"))
              .hasSize(7)
              .extracting(at -> LocalTime.ofInstant(billing.start.plus(at), UTC))
              .containsOnly(LocalTime.of(3, 0));
          assertThat(pools.clock().instant()).isEqualTo(billing.start.plus(ofDays(7)));
        });
  }

  @Test
  void failingScheduleFailsTheAdvanceAfterAllItsRuns() {
    app.run(
        context -> {
          AtomicInteger runs = new AtomicInteger();
          Runnable task =
              () -> {
                throw new IllegalStateException("run " + runs.incrementAndGet());
              };
          context
              .getBean("ticks", PoolScheduler.class)
              .schedule(task, new CronTrigger("0 * * * * *"));
          assertThatThrownBy(() -> context.getBean(TestPools.class).advance(ofMinutes(3)))
              .hasRootCauseMessage("run 1")
              .hasMessageContaining("2 more");
        });
  }

  @Test
  void clockThatIsSetOnASchedulerMovesWithTheOthers() {
    app.run(
        context -> {
          PoolScheduler ticks = context.getBean("ticks", PoolScheduler.class);
          ticks.setClock(Clock.fixed(Instant.parse("2030-12-31T23:59:00Z"), UTC));
          List<String> runs = new CopyOnWriteArrayList<>();
          ticks.schedule(
              () -> runs.add(ticks.getClock().instant() + " " + Apps.threadName()),
              new CronTrigger("@yearly", UTC));
          context.getBean(TestPools.class).advance(ofMinutes(2));
          assertThat(runs).singleElement().asString().startsWith("2031-01-01T00:00:00Z ticks-");
        });
  }
}
