package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code invokeAll} and {@code invokeAny}, timed and not. */
class InvokeTest extends PoolFixture {
  private final ThreadPool pool = start(2, 100);

  @Test
  void invokeAllReturnsDoneFuturesInTheOrderGiven() throws Exception {
    List<Callable<Integer>> tasks = upTo(50).stream().map(this::noting).toList();
    for (List<Future<Integer>> futures :
        List.of(pool.invokeAll(tasks), pool.invokeAll(tasks, 1, HOURS))) {
      assertThat(futures).allMatch(Future::isDone).map(Future::get).isEqualTo(upTo(50));
    }
  }

  @Test
  void invokeAllWaitsForEveryTaskThoughOneFails() throws Exception {
    Gate gate = gate();
    Caller<List<Future<String>>> caller =
        blockedIn(() -> pool.invokeAll(List.of(gate::pass, this::explode)));
    eventually(() -> assertThat(pool.stats().failedCount()).isEqualTo(1));
    assertThat(caller.hasReturned()).isFalse();

    gate.open();

    assertThat(caller.result().get(0).get()).isEqualTo("passed");
    assertThat(failureOf(caller.result().get(1))).isSameAs(boom);
  }

  @Test
  void noTasksAreFineForAllButNotForAny() throws Exception {
    assertThat(pool.invokeAll(List.of())).isEmpty();
    assertThat(pool.invokeAll(List.of(), 0, SECONDS)).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.of()));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.of(), 1, HOURS));
  }

  @Test
  void nullsAreRefusedBeforeAnyTaskRuns() throws Exception {
    List<Callable<Integer>> withNull = Arrays.asList(noting(1), null);
    List<Callable<Integer>> fine = List.of(noting(1));
    assertThat(
            List.<ThrowingCallable>of(
                () -> pool.invokeAll(null),
                () -> pool.invokeAll(withNull),
                () -> pool.invokeAll(withNull, 1, HOURS),
                () -> pool.invokeAll(fine, 1, null),
                () -> pool.invokeAny(null),
                () -> pool.invokeAny(withNull),
                () -> pool.invokeAny(withNull, 1, HOURS),
                () -> pool.invokeAny(fine, 1, null)))
        .allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
    drain(pool);
    assertThat(ran).isEmpty();
  }

  @Test
  void timedInvokeAllCancelsWhatHasNotFinished() throws Exception {
    Gate gate = gate();
    long start = System.nanoTime();

    List<Future<String>> futures =
        pool.invokeAll(Collections.nCopies(5, gate::pass), SHORT.toNanos(), NANOSECONDS);

    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
    assertThat(futures).hasSize(5).allMatch(Future::isCancelled);
    awaitIdle(pool);
  }

  @Test
  void timedInvokeAnyTimesOutAndCancels() throws Exception {
    Gate gate = gate();
    assertThatThrownBy(
            () -> pool.invokeAny(Collections.nCopies(5, gate::pass), SHORT.toNanos(), NANOSECONDS))
        .isInstanceOf(TimeoutException.class);
    awaitIdle(pool);
  }

  @Test
  void timeoutOfABatchAlsoLimitsItsWaitForRoom() throws Exception {
    ThreadPool full = start(builder(1, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(full);
    List<Callable<Integer>> tasks = List.of(noting(1), noting(2));

    assertThat(inBackground(() -> full.invokeAll(tasks, 10, MILLISECONDS)).result())
        .hasSize(2)
        .allMatch(Future::isCancelled);
    assertThat(inBackground(() -> full.invokeAny(tasks, 10, MILLISECONDS)).failure())
        .isInstanceOf(TimeoutException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void interruptedCallerCancelsItsTasks(boolean any) throws Exception {
    Gate gate = gate();
    List<Callable<String>> tasks = Collections.nCopies(4, gate::pass);
    Caller<Object> caller = blockedIn(() -> any ? pool.invokeAny(tasks) : pool.invokeAll(tasks));
    gate.awaitArrivals(2);

    caller.interrupt();

    assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
    gate.awaitInterrupt();
    awaitIdle(pool);
  }

  @Test
  void refusalOfOneTaskCancelsTheBatch() {
    ThreadPool small = start(1, 2);
    occupy(small);
    List<Callable<Integer>> tasks = Collections.nCopies(3, noting(1));

    assertRefused(() -> small.invokeAll(tasks));
    assertThat(small.stats().queueSize()).isZero();
    assertRefused(() -> small.invokeAny(tasks));
    assertThat(small.stats().queueSize()).isZero();
  }

  @Test
  void batchesAreRefusedAfterShutdown() {
    pool.shutdown();
    assertRefused(() -> pool.invokeAll(List.of(() -> 1)));
    assertRefused(() -> pool.invokeAny(List.of(() -> 1)));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void batchLargerThanThePoolEndsUnderEveryPolicy(RejectionPolicy policy) throws Exception {
    assumeFalse(policy.equals(RejectionPolicy.abort()));
    ThreadPool small = start(builder(2, 2).prestart(true).rejectionPolicy(policy));

    List<Future<Integer>> futures = small.invokeAll(Collections.nCopies(200, noting(1)));

    assertThat(futures).hasSize(200).allMatch(Future::isDone);
    assertThat(futures).filteredOn(future -> !future.isCancelled()).hasSameSizeAs(ran);
    assertThat(small.stats().droppedCount()).isEqualTo(200 - ran.size());
  }

  @Test
  void invokeAnyFailsWhenEveryTaskIsDiscarded() {
    ThreadPool full = start(builder(1, 0).rejectionPolicy(RejectionPolicy.discard()));
    occupy(full);
    assertThatThrownBy(() -> full.invokeAny(List.of(() -> 1, () -> 2)))
        .isInstanceOf(ExecutionException.class);
  }

  @Test
  void shutdownNowReleasesWaitingBatches() throws Exception {
    occupy(pool, 2);
    List<Callable<Integer>> tasks = List.of(noting(1), noting(2));
    Caller<List<Future<Integer>>> all = blockedIn(() -> pool.invokeAll(tasks));
    Caller<Integer> any = blockedIn(() -> pool.invokeAny(tasks));
    eventually(() -> assertThat(pool.stats().queueSize()).isEqualTo(4));

    List<Runnable> returned = pool.shutdownNow();

    assertThat(all.result()).allMatch(Future::isCancelled);
    assertThat(any.failure()).isInstanceOf(ExecutionException.class);
    returned.forEach(Runnable::run);
    assertThat(ran).containsExactly(1, 2, 1, 2);
  }

  @Test
  void invokeAnyReturnsASuccessAndInterruptsTheRest() throws Exception {
    Gate loser = gate();
    Callable<String> winner =
        () -> {
          loser.awaitArrival();
          return "won";
        };

    assertThat(pool.invokeAny(List.of(loser::pass, this::explode, winner))).isEqualTo("won");

    loser.awaitInterrupt();
  }

  @Test
  void invokeAnyTakesNullAsASuccess() throws Exception {
    assertThat(pool.<Object>invokeAny(List.of(this::explode, () -> null), 1, HOURS)).isNull();
  }

  @Test
  void invokeAnyFailsWhenEveryTaskFails() {
    assertThatThrownBy(() -> pool.invokeAny(Collections.nCopies(3, this::explode)))
        .isInstanceOf(ExecutionException.class)
        .hasCause(boom);
  }
}
