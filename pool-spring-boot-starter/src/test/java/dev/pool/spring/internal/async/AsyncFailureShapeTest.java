package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.spring.Apps.Orders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** The future of an {@code @Async} method fails on a pool as it does on Spring's executor. */
@Timeout(120)
class AsyncFailureShapeTest {
  @Configuration(proxyBeanMethods = false)
  @EnableAsync
  static class SpringsOwn {}

  static Stream<Exception> failures() {
    return Stream.of(
        new IOException("checked"),
        new IllegalStateException("unchecked"),
        new CancellationException("thrown"),
        new CompletionException(new IOException("wrapped")),
        new ExecutionException(new IOException("wrapped")));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void stagesReceiveWhatTheyDoOnSpringsExecutor(Exception failure) {
    ApplicationContextRunner springs =
        new ApplicationContextRunner()
            .withUserConfiguration(SpringsOwn.class)
            .withBean("orders", ThreadPoolTaskExecutor.class);

    assertThat(received(runner("pool.executors.orders.core-size=1"), failure))
        .isEqualTo(received(springs, failure))
        .allMatch(line -> line.startsWith(CompletionException.class.getName()));
  }

  /** Describes the future of a method that throws, and of one that returns a failed future. */
  private static List<String> received(ApplicationContextRunner app, Exception failure) {
    List<String> lines = new ArrayList<>();
    app.withBean("service", Orders.class)
        .run(
            context -> {
              Orders orders = context.getBean(Orders.class);
              lines.add(
                  describe(
                      orders.completable(
                          () -> {
                            throw failure;
                          })));
              lines.add(describe(orders.stage(() -> CompletableFuture.failedFuture(failure))));
            });
    return lines;
  }

  private static String describe(CompletableFuture<?> future) {
    Throwable received = future.handle((result, failure) -> failure).join();
    return "%s, cause %s, cancelled %b"
        .formatted(received, received.getCause(), future.isCancelled());
  }
}
