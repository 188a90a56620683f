package dev.pool.spring.comparison;

import static dev.pool.spring.comparison.App.executorName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;

/** An asynchronous method joins a Resilience4j retry that backs off on the scheduler. */
class RetryTest {
  private final Retry retry =
      Retry.of(
          "gateway",
          RetryConfig.custom().maxAttempts(3).waitDuration(Duration.ofMillis(200)).build());
  private final List<String> attempts = new CopyOnWriteArrayList<>();
  private final Gate gate = new Gate();

  @OnBothSides
  void laterAttemptsRunOnTheScheduler(Side side) throws Exception {
    gate.open();
    try (App app = start(side)) {
      assertThat(charge(app, 2).get()).isEqualTo("paid");
    }
    assertThat(attempts).containsExactly("work", "ticks", "ticks");
  }

  @OnBothSides
  void lastFailureReachesTheCaller(Side side) throws Exception {
    gate.open();
    try (App app = start(side)) {
      assertThatThrownBy(charge(app, 3)::get)
          .cause()
          .isInstanceOf(IOException.class)
          .hasMessage("attempt 3");
    }
  }

  @OnBothSides
  void retryThatBacksOffDuringTheCloseFinishes(Side side) throws Exception {
    try (App app = start(side)) {
      CompletableFuture<String> charge = charge(app, 2);
      app.closeWhileHeldAt(gate);
      assertThat(charge).isCompletedWithValue("paid");
    }
  }

  @OnBothSides
  void retryThatIsBackingOffAsTheCloseBeginsFinishes(Side side) throws Exception {
    gate.open();
    CountDownLatch backingOff = new CountDownLatch(1);
    retry.getEventPublisher().onRetry(event -> backingOff.countDown());
    CompletableFuture<String> charge;
    try (App app = start(side)) {
      charge = charge(app, 2);
      backingOff.await();
    }
    assertThat(charge).isCompletedWithValue("paid");
  }

  private CompletableFuture<String> charge(App app, int failures) {
    ScheduledExecutorService ticks = app.scheduledExecutor("ticks");
    return app.get(Calls.class)
        .completable(
            () ->
                retry
                    .executeCompletionStage(ticks, () -> attempt(failures))
                    .toCompletableFuture()
                    .join());
  }

  private CompletableFuture<String> attempt(int failures) {
    gate.pass();
    attempts.add(executorName());
    return attempts.size() > failures
        ? CompletableFuture.completedFuture("paid")
        : CompletableFuture.failedFuture(new IOException("attempt " + attempts.size()));
  }

  private static App start(Side side) {
    return side.with(Calls.class)
        .scheduler("ticks", 1)
        .executor("work", 1)
        .finishingWorkAtClose()
        .start();
  }
}
