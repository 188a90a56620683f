package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever stops a {@code map} cancels the rest, waits for it and is told once, to the caller. */
class FanOutFailureTest extends FanOutFixture {
  private final Gate stubborn = stubbornGate();

  @AfterEach
  void handlerHasHeardNothing() {
    assertThat(failures).isEmpty();
  }

  /**
   * Checks that the stubborn task is interrupted and holds the call, and returns what it throws.
   */
  private Throwable toldOnceTheStubbornTaskReturns(Caller<?> caller) {
    stubborn.awaitInterrupt();
    consistently(() -> assertThat(caller.hasReturned()).isFalse());
    stubborn.open();
    Throwable told = caller.failure();
    assertThat(ran).isEmpty();
    return told;
  }

  /** Returns an input that takes a step of its own before it gives its last task. */
  private Iterable<Callable<?>> beforeTheLast(Runnable step, Callable<?>... tasks) {
    return () ->
        Stream.of(tasks)
            .peek(
                task -> {
                  if (read.incrementAndGet() == tasks.length) {
                    step.run();
                  }
                })
            .iterator();
  }

  @ParameterizedTest
  @EnumSource(names = {"PLAIN", "PRIORITY", "DEADLINES", "HOOKS", "VIRTUAL"})
  void failureCancelsTheRestWhileAnEarlierItemStillRuns(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(2, 10)));
    Gate gate = gate();
    Caller<?> caller =
        blockedIn(() -> runAll(pool, stubborn::pass, failingAfter(gate), noting(1), noting(2)));
    stubborn.awaitArrival();

    gate.open();

    Throwable told = toldOnceTheStubbornTaskReturns(caller);
    assertThat(causeOf(told)).isSameAs(boom);
    assertThat(told).hasNoSuppressedExceptions();
    drain(pool);
    assertThat(pool.stats().failedCount()).isEqualTo(1);
    assertThat(pool.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(2);
  }

  @Test
  void checkedExceptionsErrorsAndWrappersAreTheCauseAsTheyAre() {
    ThreadPool pool = start(2, 10);
    IOException checked = new IOException("disk");
    AssertionError error = new AssertionError("wrong");
    Callable<?> throwsChecked =
        () -> {
          throw checked;
        };
    Callable<?> throwsError =
        () -> {
          throw error;
        };
    assertThat(causeOf(catchThrowable(() -> runAll(pool, throwsChecked)))).isSameAs(checked);
    assertThat(causeOf(catchThrowable(() -> runAll(pool, throwsError)))).isSameAs(error);
    assertThat(
            causeOf(causeOf(catchThrowable(() -> runAll(pool, () -> runAll(pool, throwsError))))))
        .isSameAs(error);
  }

  @Test
  void laterFailuresAreSuppressedButNotTheInterruptsOrTheSameFailureAgain() {
    ThreadPool pool = start(5, 10);
    IOException later = new IOException("rollback failed");
    Gate others = gate();
    Callable<?> failsLater =
        () -> {
          others.run();
          throw later;
        };
    Callable<?> endsByInterrupt =
        () -> {
          new CountDownLatch(1).await();
          return "never";
        };
    Callable<?> first =
        () -> {
          others.awaitArrivals(3);
          return explode();
        };

    Throwable told =
        catchThrowable(
            () ->
                runAll(pool, failsLater, failsLater, failingAfter(others), endsByInterrupt, first));

    assertThat(causeOf(told)).isSameAs(boom);
    assertThat(told.getSuppressed()).containsExactly(later);
  }

  @Test
  void failureStopsAnEndlessInput() {
    ThreadPool pool = start(1, 100_000);
    assertThatThrownBy(() -> pool.map(endless(), item -> item < 5_000 ? "fine" : explode()))
        .hasCauseReference(boom);
    assertThat(read.get()).isLessThanOrEqualTo(5_000 + 1_024);
  }

  @Test
  void failureCancelsTheRestWhileTheCallerIsHeldUpInItsInput() {
    ThreadPool pool = start(2, 10);
    Gate gate = gate();
    Gate input = gate();
    Iterable<Callable<?>> slow =
        beforeTheLast(input, stubborn::pass, failingAfter(gate), noting(1), noting("read late"));
    Caller<?> caller = inBackground(() -> pool.map(slow, Callable::call));
    input.awaitArrival();
    stubborn.awaitArrival();

    gate.open();

    stubborn.awaitInterrupt();
    input.open();
    assertThat(causeOf(toldOnceTheStubbornTaskReturns(caller))).isSameAs(boom);
  }

  @Test
  void inputThatThrowsCancelsTheRestAndComesOutAsItIs() {
    ThreadPool pool = start(1, 10);
    Runnable breaks =
        () -> {
          stubborn.awaitArrival();
          throw boom;
        };
    Iterable<Callable<?>> broken = beforeTheLast(breaks, stubborn::pass, noting(1), noting(2));

    Caller<?> caller = inBackground(() -> pool.map(broken, Callable::call));

    assertThat(toldOnceTheStubbornTaskReturns(caller)).isSameAs(boom);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10})
  void interruptOfTheCallerCancelsTheRestAndStaysSet(int capacity) {
    ThreadPool pool = start(1, capacity);
    Caller<?> caller = blockedIn(() -> runAll(pool, stubborn::pass, noting(1), noting(2)));
    stubborn.awaitArrival();

    caller.interrupt();
    stubborn.awaitInterrupt();
    caller.interrupt();

    assertThat(causeOf(toldOnceTheStubbornTaskReturns(caller)))
        .isInstanceOf(InterruptedException.class);
    assertThat(caller.endedInterrupted()).isTrue();
  }

  @Test
  void interruptEndsAWaitForRoom() {
    ThreadPool pool = start(1, 0);
    occupy(pool);
    Caller<?> caller = blockedIn(() -> runAll(pool, noting(1)));

    caller.interrupt();

    assertThat(causeOf(caller.failure())).isInstanceOf(InterruptedException.class);
    assertThat(caller.endedInterrupted()).isTrue();
  }

  @Test
  void callerThatIsInterruptedAlreadyStartsNothing() {
    ThreadPool pool = start(1, 10);
    Thread.currentThread().interrupt();

    Throwable told = catchThrowable(() -> pool.forEach(endless(), ran::add));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(causeOf(told)).isInstanceOf(InterruptedException.class);
    assertThat(read).hasValue(0);
  }

  @Test
  void cancelOfAParentReachesItsGrandchildren() throws Exception {
    ThreadPool pool = start(3, 10);
    PoolFutureTask<?> parent = pool.submit(() -> runAll(pool, () -> runAll(pool, stubborn::pass)));
    stubborn.awaitArrival();

    parent.cancel(true);

    stubborn.awaitInterrupt();
    drain(pool);
  }

  @Test
  void evictedItemStopsTheCall() {
    ThreadPool pool = start(builder(1, 2).rejectionPolicy(RejectionPolicy.discardOldest()));
    Caller<?> caller = blockedIn(() -> runAll(pool, stubborn::pass, noting(1), noting(2)));
    stubborn.awaitArrival();

    pool.execute(NOTHING);

    assertThat(causeOf(toldOnceTheStubbornTaskReturns(caller)))
        .isInstanceOf(CancellationException.class)
        .hasMessageContainingAll(name, "evicted");
  }

  @Test
  void expiredItemStopsTheCall() {
    ThreadPool pool = start(builder(1, 10).queueTimeout(SHORT));
    occupy(pool);
    assertThat(causeOf(catchThrowable(() -> runAll(pool, noting(1), noting(2)))))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContaining("queue-timeout");
    assertThat(pool.stats().queueSize()).isZero();
  }

  @Test
  void overrunStopsTheCallWhichStillWaitsForTheTask() {
    ThreadPool pool = start(builder(1, 10).runTimeout(SHORT));
    Caller<?> caller = inBackground(() -> runAll(pool, stubborn::pass, noting(1)));

    assertThat(causeOf(toldOnceTheStubbornTaskReturns(caller)))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContaining("run-timeout");
  }

  @Test
  void shutdownNowStopsTheCall() {
    ThreadPool pool = start(1, 10);
    Caller<?> caller = blockedIn(() -> runAll(pool, stubborn::pass, noting(1), noting(2)));
    stubborn.awaitArrival();

    pool.shutdownNow();

    assertThat(causeOf(toldOnceTheStubbornTaskReturns(caller)))
        .isInstanceOf(CancellationException.class)
        .hasMessageContaining("shutdown");
  }

  @Test
  void shutdownStopsACallThatHasMoreToGive() {
    ThreadPool pool = start(1, 0);
    Caller<?> caller = blockedIn(() -> runAll(pool, stubborn::pass, noting(1)));
    stubborn.awaitArrival();

    pool.shutdown();

    assertThat(toldOnceTheStubbornTaskReturns(caller))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("shut down");
    assertRefused(() -> runAll(pool, noting(2)));
  }

  @Test
  void shutdownLetsACallFinishWhoseItemsAreAllAccepted() throws Exception {
    ThreadPool pool = start(1, 10);
    Caller<List<Object>> caller = blockedIn(() -> runAll(pool, stubborn::pass, noting(1)));

    pool.shutdown();
    stubborn.open();

    assertThat(caller.result()).containsExactly("passed", 1);
  }

  @Test
  void noItemOfAKeyRunsAfterOneThatFailed() {
    PoolView keyed = start(4, 1_000).forKey("key");
    for (int round = 0; round < 200; round++) {
      ran.clear();
      assertThatThrownBy(() -> keyed.map(endless(), item -> ran.add(item) + explode()))
          .hasCauseReference(boom);
      assertThat(ran).hasSize(1);
    }
  }

  @Test
  void contextThatCannotBeCapturedFailsTheCall() {
    ThreadPool pool =
        start(
            builder(1, 10)
                .context(
                    () -> {
                      throw boom;
                    }));
    assertThat(causeOf(catchThrowable(() -> runAll(pool, noting(1))))).isSameAs(boom);
    assertThat(ran).isEmpty();
  }

  @Test
  void interruptThatThrowsCostsNoOtherItemItsCancel() {
    IllegalStateException broken = new IllegalStateException("interrupt");
    ThreadPool pool =
        start(
            builder(3, 10)
                .threadFactory(
                    work ->
                        new Thread(work) {
                          @Override
                          public void interrupt() {
                            super.interrupt();
                            throw broken;
                          }
                        }));
    Gate gate = gate();
    Gate others = gate();
    Caller<?> caller =
        blockedIn(() -> runAll(pool, others::pass, others::pass, failingAfter(gate)));
    others.awaitArrivals(2);

    gate.open();

    assertThat(causeOf(caller.failure())).isSameAs(boom);
    assertThat(failures).containsExactly(broken, broken);
    pool.close();
    failures.clear();
  }
}
