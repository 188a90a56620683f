package dev.pool;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** What a stage receives when the future of {@code submitCompletable} does not succeed. */
class FailureShapeTest extends PoolFixture {
  private static Throwable received(CompletableFuture<?> future) throws Exception {
    return resultOf(future.handle((result, failure) -> failure));
  }

  private static Throwable causeReceived(CompletableFuture<?> future) throws Exception {
    assertThat(received(future)).isExactlyInstanceOf(CompletionException.class);
    assertThat(future).isNotCancelled();
    return received(future).getCause();
  }

  @Test
  void tasksFailureIsTheCauseOfACompletionException() throws Exception {
    assertThat(causeReceived(start(1, 1).submitCompletable(this::explode))).isSameAs(boom);
  }

  @Test
  void taskThatThrowsCancellationExceptionHasFailed() throws Exception {
    CompletableFuture<String> cancelled = new CompletableFuture<>();
    cancelled.cancel(false);
    assertThat(causeReceived(start(1, 1).submitCompletable(cancelled::join)))
        .isInstanceOf(CancellationException.class);
  }

  @Test
  void failureThatCannotBePrintedStillEndsTheFuture() throws Exception {
    RuntimeException unprintable =
        new RuntimeException() {
          @Override
          public String getMessage() {
            return explode();
          }
        };
    CompletableFuture<String> future =
        start(1, 1)
            .submitCompletable(
                () -> {
                  throw unprintable;
                });
    assertThat(causeReceived(future)).isSameAs(unprintable);
  }

  @Test
  void passedDeadlineIsTheCauseOfACompletionException() throws Exception {
    ThreadPool slow = start(builder(1, 1).runTimeout(SHORT));
    assertThat(causeReceived(slow.submitCompletable(gate()::pass)))
        .isInstanceOf(TimeoutException.class);

    ThreadPool busy = start(builder(1, 1).queueTimeout(SHORT));
    CompletableFuture.runAsync(gate(), busy); // The one kind of task that never expires.
    assertThat(causeReceived(busy.submitCompletable(() -> 1))).isInstanceOf(TimeoutException.class);
  }

  @Test
  void droppedTaskIsCancelledWithTheReasonAsTheMessage() throws Exception {
    ThreadPool pool = start(builder(1, 1).rejectionPolicy(RejectionPolicy.discard()));
    occupy(pool);
    CompletableFuture<Integer> returned = pool.submitCompletable(() -> 1);
    CompletableFuture<Integer> discarded = pool.submitCompletable(() -> 2);
    pool.shutdownNow();

    for (CompletableFuture<Integer> future : List.of(returned, discarded)) {
      Throwable reason = received(future);
      assertThat(reason)
          .isExactlyInstanceOf(CancellationException.class)
          .hasMessageContaining(name);
      assertThatThrownBy(future::get).isSameAs(reason);
      assertThatThrownBy(future::join).isSameAs(reason);
      assertThatThrownBy(() -> future.getNow(0)).isSameAs(reason);
    }
  }

  @Test
  void shutdownNowEndsAQueuedStageThatTookAPlainFuture() {
    ThreadPool pool = start(1, 2);
    occupy(pool);
    CompletableFuture<String> either =
        pool.submitCompletable(() -> "late").applyToEitherAsync(completedFuture("x"), s -> s, pool);
    pool.shutdownNow();
    assertCancelled(either);
  }
}
