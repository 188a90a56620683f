package dev.pool.spring.internal.async;

import static dev.pool.spring.Apps.failureOf;
import static dev.pool.spring.Apps.runner;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncResult;
import org.springframework.util.concurrent.ListenableFuture;

/** Spring Framework 7 has no such type, so this test compiles only against Spring Boot 3. */
@Timeout(120)
class ListenableFutureTest {
  @SuppressWarnings({"removal", "deprecation"})
  static class Listenable {
    @Async("orders")
    public ListenableFuture<String> quote() {
      return new AsyncResult<>("1");
    }
  }

  @Test
  void listenableFutureOnAPoolFails() {
    runner("pool.executors.orders.core-size=1")
        .withBean(Listenable.class)
        .run(
            context ->
                assertThat(failureOf(context))
                    .contains("Listenable.quote", "Return CompletableFuture"));
  }
}
