package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The three submits and {@code submitCompletable}. */
class SubmitTest extends PoolFixture {
  private final ThreadPool pool = start(2, 100);

  @Test
  void eachSubmitGivesItsResult() throws Exception {
    assertThat(resultOf(pool.submit(() -> "called"))).isEqualTo("called");
    assertThat(resultOf(pool.submit(note(1)))).isNull();
    assertThat(resultOf(pool.submit(note(2), "given"))).isEqualTo("given");
    assertThat(resultOf(pool.submitCompletable(() -> "staged"))).isEqualTo("staged");
    assertThat(ran).containsExactly(1, 2);
  }

  @Test
  void eachSubmitOfAViewGivesItsResult() throws Exception {
    PoolView view = pool.forKey("key");
    assertThat(resultOf(view.submit(note(1)))).isNull();
    assertThat(resultOf(view.submit(note(2), "given"))).isEqualTo("given");
    assertThat(ran).containsExactly(1, 2);
  }

  @Test
  void nullAndThrowableAreOrdinaryResults() throws Exception {
    assertThat(resultOf(pool.<Object>submit(() -> null))).isNull();
    assertThat(resultOf(pool.<Object>submitCompletable(() -> null))).isNull();
    assertThat(resultOf(pool.submit(() -> boom))).isSameAs(boom);
    assertThat(resultOf(pool.submitCompletable(() -> boom))).isSameAs(boom);
    drain(pool);
    assertThat(pool.stats().failedCount()).isZero();
  }

  static Stream<Throwable> throwables() {
    return Stream.of(
        new IOException(),
        new InterruptedException(),
        new StackOverflowError(),
        new TimeoutException());
  }

  @ParameterizedTest
  @MethodSource("throwables")
  void whateverTheTaskThrowsIsTheCause(Throwable thrown) {
    Callable<Object> task =
        () -> {
          if (thrown instanceof Exception exception) {
            throw exception;
          }
          throw (Error) thrown;
        };

    assertThat(failureOf(pool.submit(task))).isSameAs(thrown);
    assertThat(failureOf(pool.submitCompletable(task))).isSameAs(thrown);
    assertThatThrownBy(pool.submitCompletable(task)::join)
        .isInstanceOf(CompletionException.class)
        .hasCause(thrown);
  }

  @Test
  void taskThatThrowsCancellationExceptionHasFailedAndIsNotCancelled() {
    CancellationException thrown = new CancellationException();
    Future<Object> future =
        pool.submit(
            () -> {
              throw thrown;
            });
    assertThat(failureOf(future)).isSameAs(thrown);
    assertThat(future).isNotCancelled();
  }

  @Test
  void nullTasksAreRefused() {
    PoolView view = pool.forKey("key");
    assertThat(
            List.<ThrowingCallable>of(
                () -> pool.execute(null),
                () -> pool.submit((Runnable) null),
                () -> pool.submit((Callable<?>) null),
                () -> pool.submit(null, 1),
                () -> pool.submitCompletable(null),
                () -> pool.forKey(null),
                () -> view.execute(null),
                () -> view.submit((Runnable) null),
                () -> view.submit((Callable<?>) null),
                () -> view.submitCompletable(null)))
        .allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
    assertThat(pool.stats().poolSize()).isZero();
  }

  @Test
  void taskOfBothKindsRunsAsTheKindItWasSubmittedAs() throws Exception {
    class Both implements Runnable, Callable<String> {
      @Override
      public void run() {
        ran.add("run");
      }

      @Override
      public String call() {
        return "call";
      }
    }
    assertThat(resultOf(pool.submit((Callable<String>) new Both()))).isEqualTo("call");
    assertThat(resultOf(pool.submit((Runnable) new Both()))).isNull();
    assertThat(ran).containsExactly("run");
  }

  @Test
  void ownFutureTaskCompletesWhenExecutedOrSubmitted() throws Exception {
    PoolFutureTask<Integer> executed = new PoolFutureTask<>(() -> 1);
    PoolFutureTask<Integer> submitted = new PoolFutureTask<>(() -> 2);

    pool.execute(executed);

    assertThat(resultOf(pool.submit(submitted))).isNull();
    assertThat(resultOf(executed)).isEqualTo(1);
    assertThat(resultOf(submitted)).isEqualTo(2);
  }

  @Test
  void waitingFutureThatItsHolderRunsDoesNotRunAgain() throws Exception {
    occupy(pool, 2);
    PoolFutureTask<String> future = pool.submit(noting("once"));

    future.run();

    assertThat(resultOf(future)).isEqualTo("once");
    drain(pool);
    assertThat(ran).containsExactly("once");
  }

  @Test
  void stagesChainOnThePool() throws Exception {
    CompletableFuture<Integer> chain = pool.submitCompletable(() -> 0);
    for (int i = 0; i < 1_000; i++) {
      chain = chain.thenApplyAsync(n -> n + 1, pool);
    }
    chain = chain.thenCompose(n -> pool.submitCompletable(() -> -n));
    assertThat(resultOf(chain)).isEqualTo(-1_000);
  }

  @Test
  void joinOutlastsAnInterruptAndKeepsIt() throws Exception {
    Gate gate = gate();
    Caller<String> joiner = blockedIn(pool.submitCompletable(gate::pass)::join);
    joiner.interrupt();
    gate.open();
    assertThat(joiner.result()).isEqualTo("passed");
    assertThat(joiner.endedInterrupted()).isTrue();
  }

  @Test
  void completionServiceWorksOnThePool() throws Exception {
    CompletionService<String> service = new ExecutorCompletionService<>(pool);
    service.submit(gate()::pass);
    service.submit(() -> "quick");
    assertThat(service.take().get()).isEqualTo("quick");
  }
}
