package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static dev.pool.spring.Apps.threadName;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pool.spring.Apps;
import dev.pool.spring.Apps.Alarm;
import dev.pool.spring.Apps.Bare;
import dev.pool.spring.Apps.Gate;
import dev.pool.spring.Apps.Orders;
import dev.pool.spring.PoolExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(120)
class AsyncTest {
  private final IOException failure = new IOException("no stock");
  private final Callable<String> failing =
      () -> {
        throw failure;
      };

  private final ApplicationContextRunner app =
      runner("pool.executors.orders.core-size=1", "pool.defaults.uncaught-exception-handler=alarm")
          .withBean("alarm", Alarm.class)
          .withBean(Orders.class);

  @Test
  void voidFutureAndCompletableMethodsRunOnTheNamedPool() {
    app.run(
        context -> {
          Orders orders = context.getBean(Orders.class);
          CompletableFuture<String> ran = new CompletableFuture<>();
          orders.run(() -> ran.complete(threadName()));
          assertThat(ran.join()).isEqualTo("orders-1");
          assertThat(orders.future(Apps::threadName).get()).isEqualTo("orders-1");
          assertThat(orders.completable(Apps::threadName).join()).isEqualTo("orders-1");
        });
  }

  @Test
  void voidMethodsFailureReachesThePoolsHandlerOnceAndUnwrapped() {
    app.run(
        context -> {
          Alarm alarm = context.getBean(Alarm.class);
          PoolExecutor pool = context.getBean(PoolExecutor.class);
          context.getBean(Orders.class).run(failing);
          assertThat(alarm.heard.take().failure()).isSameAs(failure);
          context.close();
          assertThat(alarm.heard).isEmpty();
          assertThat(pool.stats().failedCount()).isEqualTo(1);
        });
  }

  @Test
  void failureThatTheCallerReadsIsNotReportedToo() {
    app.run(
        context -> {
          Alarm alarm = context.getBean(Alarm.class);
          Orders orders = context.getBean(Orders.class);
          assertThatThrownBy(orders.future(failing)::get).cause().isSameAs(failure);
          assertThatThrownBy(orders.completable(failing)::join).cause().isSameAs(failure);
          context.close();
          assertThat(alarm.heard).isEmpty();
        });
  }

  @Test
  void failureThatNobodyReadsIsReportedByShutdown() {
    app.run(
        context -> {
          Alarm alarm = context.getBean(Alarm.class);
          context.getBean(Orders.class).completable(failing);
          context.close();
          assertThat(alarm.heard.take().failure()).isSameAs(failure);
        });
  }

  @Test
  void voidMethodsFailureUnderCallerRunsReachesTheHandlerAndNotTheCaller() {
    app.withPropertyValues(
            "pool.executors.orders.queue-capacity=0",
            "pool.executors.orders.rejection-policy=caller-runs")
        .run(
            context -> {
              try (Gate unused = Gate.occupy(context.getBean(PoolExecutor.class))) {
                context.getBean(Orders.class).run(failing);
              }
              assertThat(context.getBean(Alarm.class).heard)
                  .containsExactly(new Alarm.Heard(failure, threadName(), null));
            });
  }

  @Test
  void usersAsyncHandlerStillHearsOfTheFailure() {
    BlockingQueue<String> theirs = new LinkedBlockingQueue<>();
    AsyncConfigurer configurer =
        new AsyncConfigurer() {
          @Override
          public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (thrown, method, arguments) ->
                theirs.add(method.getName() + " " + arguments.length);
          }
        };
    app.withBean(AsyncConfigurer.class, () -> configurer)
        .run(
            context -> {
              context.getBean(Orders.class).run(failing);
              assertThat(context.getBean(Alarm.class).heard.take().failure()).isSameAs(failure);
              assertThat(theirs).containsExactly("run 1");
            });
  }

  @Test
  void bareVoidMethodReportsToThePrimaryPool() {
    app.withPropertyValues("pool.primary=orders")
        .withBean(Bare.class)
        .run(
            context -> {
              context
                  .getBean(Bare.class)
                  .run(
                      () -> {
                        throw new AssertionError("an Error too");
                      });
              assertThat(context.getBean(Alarm.class).heard.take().failure())
                  .isInstanceOf(AssertionError.class);
            });
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void failureOnAnotherExecutorStaysWithSpring(CapturedOutput output) {
    app.withBean(Bare.class)
        .run(
            context -> {
              context
                  .getBean(Bare.class)
                  .run(
                      () -> {
                        throw new IllegalStateException("not on a pool");
                      });
              await().atMost(60, SECONDS).until(() -> output.getAll().contains("not on a pool"));
              assertThat(context.getBean(Alarm.class).heard).isEmpty();
            });
  }

  @Test
  void cancelInterruptsTheWorker() {
    app.run(
        context -> {
          Gate gate = new Gate();
          CompletableFuture<String> call = context.getBean(Orders.class).completable(gate);
          gate.entered.await();
          call.cancel(true);
          assertThat(gate.interrupted.await(60, SECONDS)).isTrue();
        });
  }

  @Test
  void completingFromOutsideFreesTheQueueSlot() {
    app.run(
        context -> {
          PoolExecutor pool = context.getBean(PoolExecutor.class);
          try (Gate unused = Gate.occupy(pool)) {
            CompletableFuture<String> call =
                context.getBean(Orders.class).completable(() -> "late");
            assertThat(pool.stats().queueSize()).isEqualTo(1);
            call.complete("fallback");
            assertThat(pool.stats().queueSize()).isZero();
          }
        });
  }

  @Test
  void methodsMayReturnAStageOfAnotherCallOnTheirOwnFullPool() {
    app.withPropertyValues("pool.executors.orders.core-size=2")
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              CountDownLatch bothRunning = new CountDownLatch(2);
              Callable<CompletableFuture<Integer>> parent =
                  () -> {
                    bothRunning.countDown();
                    bothRunning.await();
                    return orders.completable(() -> 20).thenApply(n -> n + 1);
                  };
              CompletableFuture<Integer> first = orders.stage(parent);
              CompletableFuture<Integer> second = orders.stage(parent);
              assertThat(first.get() + second.get()).isEqualTo(42);
            });
  }

  @Test
  void runTimeoutInterruptsAMethodAndFailsItsFuture() {
    app.withPropertyValues("pool.executors.orders.run-timeout=200ms")
        .run(
            context -> {
              Gate gate = new Gate();
              assertThatThrownBy(context.getBean(Orders.class).completable(gate)::get)
                  .cause()
                  .isInstanceOf(TimeoutException.class)
                  .hasMessageContaining("orders");
              assertThat(gate.interrupted.await(60, SECONDS)).isTrue();
            });
  }

  @Test
  void queueTimeoutFailsAWaitingCall() {
    app.run(
        context -> {
          PoolExecutor pool = context.getBean(PoolExecutor.class);
          try (Gate unused = Gate.occupy(pool)) {
            pool.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(20)));
            assertThatThrownBy(context.getBean(Orders.class).future(() -> "late")::get)
                .hasCauseInstanceOf(TimeoutException.class);
          }
        });
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void methodsRunOnVirtualThreads() {
    app.withPropertyValues("pool.executors.orders.virtual-threads=true")
        .run(
            context ->
                assertThat(
                        context
                            .getBean(Orders.class)
                            .completable(() -> Thread.currentThread().toString())
                            .join())
                    .contains("VirtualThread", "orders-1"));
  }

  @Test
  void optOutLeavesMethodsSynchronous() {
    app.withPropertyValues("pool.enable-async=false")
        .run(
            context ->
                assertThat(context.getBean(Orders.class).completable(Apps::threadName).join())
                    .isEqualTo(threadName()));
  }

  @Test
  void schedulersAloneDoNotEnableAsync() {
    runner("pool.schedulers.ticks.core-size=1")
        .withBean(Bare.class)
        .run(
            context ->
                assertThat(context.getBean(Bare.class).thread().join()).isEqualTo(threadName()));
  }

  @Test
  @ExtendWith(OutputCaptureExtension.class)
  void bareMethodsThatTheStarterWakesAreLogged(CapturedOutput output) {
    app.withBean(Bare.class).run(context -> assertThat(output).contains("[Bare.run, Bare.thread]"));
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAsync
  static class InterfaceProxies {}

  static class OnMail implements Sender {
    @Async("mail")
    @Override
    public CompletableFuture<String> send() {
      return CompletableFuture.completedFuture(threadName());
    }
  }

  static class OnOrders implements Sender {
    @Async("orders")
    @Override
    public CompletableFuture<String> send() {
      return CompletableFuture.completedFuture(threadName());
    }
  }

  interface Sender {
    CompletableFuture<String> send();
  }

  @Test
  void implementationsOfOneInterfaceMethodKeepTheirOwnPools() {
    app.withPropertyValues("pool.executors.mail.core-size=1")
        .withUserConfiguration(InterfaceProxies.class, OnMail.class, OnOrders.class)
        .run(
            context -> {
              for (int round = 0; round < 2; round++) {
                assertThat(
                        context.getBeansOfType(Sender.class).values().stream()
                            .map(sender -> sender.send().join()))
                    .containsExactlyInAnyOrder("mail-1", "orders-1");
              }
            });
  }

  @Async("${target:orders}")
  static class WholeClass implements Supplier<CompletableFuture<String>> {
    @Override
    public CompletableFuture<String> get() {
      return CompletableFuture.completedFuture(threadName());
    }
  }

  @Test
  void classLevelQualifierMayBeAPlaceholderAndTheBeanKeepsItsClass() {
    app.withPropertyValues("pool.executors.order-io.core-size=1", "target=orderIo")
        .withBean(WholeClass.class)
        .run(
            context ->
                assertThat(context.getBean(WholeClass.class).get().join()).isEqualTo("order-io-1"));
  }
}
