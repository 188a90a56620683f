package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps;
import dev.pool.spring.PoolExecutor;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import kotlin.Unit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.interceptor.SimpleAsyncUncaughtExceptionHandler;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;

/** Who hears of a method that fails and returns nothing, on Spring's executor and on a pool. */
@Timeout(120)
class AsyncFailureTest {
  private static final String ON_SPRING = "spring.task.execution.pool.core-size=1";
  private static final String ON_POOL = "pool.primary=orders";

  private final IOException failure = new IOException("no stock");

  @Configuration(proxyBeanMethods = false)
  @EnableAsync
  static class Failing {
    @Async
    public void plain(Exception failure) throws Exception {
      throw failure;
    }

    @Async
    public Unit unit(Exception failure) throws Exception {
      throw failure;
    }
  }

  private static ApplicationContextRunner app(String side, AsyncUncaughtExceptionHandler handler) {
    return runner(
            side.equals(ON_POOL)
                ? new String[] {side, "pool.executors.orders.core-size=1"}
                : new String[] {side})
        .withUserConfiguration(Failing.class)
        .withBean(
            AsyncConfigurer.class,
            () ->
                new AsyncConfigurer() {
                  @Override
                  public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
                    return handler;
                  }
                });
  }

  @ParameterizedTest
  @ValueSource(strings = {ON_SPRING, ON_POOL})
  @ExtendWith(OutputCaptureExtension.class)
  void springsLoggingHandlerLogsOnce(String side, CapturedOutput output) {
    // The pool's own log goes through java.util.logging, which the capture may not see.
    Thread.UncaughtExceptionHandler print = (thread, thrown) -> System.out.println(thrown);
    app(side, new SimpleAsyncUncaughtExceptionHandler())
        .withBean("print", Thread.UncaughtExceptionHandler.class, () -> print)
        .withPropertyValues("pool.defaults.uncaught-exception-handler=print")
        .run(
            context -> {
              context.getBean(Failing.class).plain(failure);
              // The only thread takes this task after the report.
              Apps.threadOf(context.getBean("applicationTaskExecutor", Executor.class));
              assertThat(output.getAll()).containsOnlyOnce("IOException: no stock");
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {ON_SPRING, ON_POOL})
  void handlerHearsTheCauseOfAnExecutionException(String side) {
    BlockingQueue<Throwable> heard = new LinkedBlockingQueue<>();
    app(side, (thrown, method, arguments) -> heard.add(thrown))
        .run(
            context -> {
              context.getBean(Failing.class).plain(new ExecutionException(failure));
              context.getBean(Failing.class).unit(new ExecutionException(failure));
              assertThat(List.of(heard.take(), heard.take())).containsOnly(failure);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void poolLogsOnlyWhatTheUsersHandlerHasNotTaken(boolean handlerFails) {
    List<Throwable> logged = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger("dev.pool");
    // The log is the whole JVM's, and a pool of an earlier test may still write to it.
    log.setFilter(line -> !(failure.equals(line.getThrown()) && logged.add(failure)));
    try {
      app(ON_POOL, (thrown, method, arguments) -> assertThat(handlerFails).isFalse())
          .run(
              context -> {
                PoolExecutor pool = context.getBean(PoolExecutor.class);
                context.getBean(Failing.class).plain(failure);
                Apps.threadOf(pool);
                assertThat(pool.stats().failedCount()).isEqualTo(1);
              });
      assertThat(logged).isEqualTo(handlerFails ? List.of(failure) : List.of());
    } finally {
      log.setFilter(null);
    }
  }

  @Test
  void poolCountsAndReportsAMethodThatReturnsKotlinsUnit() {
    app(ON_POOL, new SimpleAsyncUncaughtExceptionHandler())
        .withPropertyValues("pool.executors.orders.uncaught-exception-handler=alarm")
        .withBean("alarm", Apps.Alarm.class)
        .run(
            context -> {
              PoolExecutor pool = context.getBean(PoolExecutor.class);
              context.getBean(Failing.class).unit(new ExecutionException(failure));
              Apps.threadOf(pool);
              assertThat(context.getBean(Apps.Alarm.class).heard)
                  .extracting(Apps.Alarm.Heard::failure)
                  .containsExactly(failure);
              assertThat(pool.stats().failedCount()).isEqualTo(1);
            });
  }
}
