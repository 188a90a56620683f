package dev.pool.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.internal.settings.PoolConfigurationException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Small applications for the tests. */
public final class Apps {
  private Apps() {}

  /** Spring Boot's executor and scheduler, and the starter. */
  public static ApplicationContextRunner runner(String... properties) {
    return new ApplicationContextRunner()
        .withConfiguration(
            AutoConfigurations.of(
                PropertyPlaceholderAutoConfiguration.class,
                TaskExecutionAutoConfiguration.class,
                TaskSchedulingAutoConfiguration.class,
                PoolAutoConfiguration.class))
        .withPropertyValues(properties);
  }

  public static String threadName() {
    return Thread.currentThread().getName();
  }

  public static String threadOf(Executor executor) {
    return CompletableFuture.supplyAsync(() -> Thread.currentThread().getName(), executor).join();
  }

  /** Returns the message of the configuration error that stopped the context. */
  public static String failureOf(AssertableApplicationContext context) {
    assertThat(context).hasFailed();
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
    assertThat(cause).isInstanceOf(PoolConfigurationException.class);
    return cause.getMessage();
  }

  public static ThreadPoolTaskExecutor springExecutor(String prefix) {
    ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
    executor.setThreadNamePrefix(prefix);
    return executor;
  }

  /** One method of each kind on the pool "orders". */
  public static class Orders {
    @Async("orders")
    public void run(Callable<?> body) throws Exception {
      body.call();
    }

    @Async("orders")
    public <T> Future<T> future(Callable<T> body) throws Exception {
      return CompletableFuture.completedFuture(body.call());
    }

    @Async("orders")
    public <T> CompletableFuture<T> completable(Callable<T> body) throws Exception {
      return CompletableFuture.completedFuture(body.call());
    }

    @Async("orders")
    public <T> CompletableFuture<T> stage(Callable<CompletableFuture<T>> body) throws Exception {
      return body.call();
    }
  }

  public static class Bare {
    @Async
    public CompletableFuture<String> thread() {
      return CompletableFuture.completedFuture(Thread.currentThread().getName());
    }

    @Async
    public void run(Runnable body) {
      body.run();
    }
  }

  /** A failure handler that remembers what it heard. */
  public static class Alarm implements Thread.UncaughtExceptionHandler {
    public record Heard(Throwable failure, String thread, String request) {}

    public final BlockingQueue<Heard> heard = new LinkedBlockingQueue<>();

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
      heard.add(new Heard(failure, thread.getName(), MDC.get("request")));
    }
  }

  /** A task that holds its thread until it is opened or interrupted. */
  public static final class Gate implements Callable<String>, AutoCloseable {
    public final CountDownLatch entered = new CountDownLatch(1);
    public final CountDownLatch interrupted = new CountDownLatch(1);
    private final CountDownLatch open = new CountDownLatch(1);

    public static Gate occupy(ExecutorService pool) throws InterruptedException {
      Gate gate = new Gate();
      pool.submit(gate);
      gate.entered.await();
      return gate;
    }

    @Override
    public String call() {
      entered.countDown();
      try {
        open.await();
      } catch (InterruptedException e) {
        interrupted.countDown();
      }
      return "passed";
    }

    @Override
    public void close() {
      open.countDown();
    }
  }
}
