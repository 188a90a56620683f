package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The future on its own, with no pool. */
class PoolFutureTaskTest extends PoolFixture {
  /** Opens the protected methods, and records what {@code done} sees. */
  private static final class Open<V> extends PoolFutureTask<V> {
    final List<Boolean> doneCalls = new CopyOnWriteArrayList<>();

    Open(Callable<V> task) {
      super(task);
    }

    @Override
    protected void done() {
      doneCalls.add(isDone());
    }

    void succeed(V value) {
      set(value);
    }

    void fail(Throwable failure) {
      setException(failure);
    }

    boolean repeat() {
      return runAndReset();
    }
  }

  private final Open<String> future = new Open<>(noting("result"));

  private Caller<Object> runInBackground(Runnable task) {
    return inBackground(Executors.callable(task));
  }

  @Test
  void newFutureIsPending() {
    assertThat(future).isNotDone().isNotCancelled();
    assertThatThrownBy(() -> future.get(0, SECONDS)).isInstanceOf(TimeoutException.class);
    assertThat(future.doneCalls).isEmpty();
  }

  @Test
  void nullsAreRefused() {
    assertThatNullPointerException().isThrownBy(() -> new PoolFutureTask<Object>(null));
    assertThatNullPointerException().isThrownBy(() -> new PoolFutureTask<>(null, 1));
    future.run();
    assertThatNullPointerException().isThrownBy(() -> future.get(1, null));
  }

  @Test
  void runsOnceAndKeepsItsResult() throws Exception {
    future.run();
    future.run();

    assertThat(future.cancel(true)).isFalse();
    assertThat(future).isDone().isNotCancelled();
    assertThat(future.get()).isEqualTo("result");
    assertThat(future.get(-1, SECONDS)).isEqualTo("result");
    assertThat(ran).hasSize(1);
    assertThat(future.doneCalls).containsExactly(true);
  }

  @Test
  void runnableGivesTheResultPassedWithIt() throws Exception {
    PoolFutureTask<Integer> task = new PoolFutureTask<>(note("ran"), 7);
    new Thread(task).start();
    assertThat(resultOf(task)).isEqualTo(7);
    assertThat(ran).containsExactly("ran");
  }

  @Test
  void failureIsKeptAndNotThrownFromRun() {
    Open<String> failing = new Open<>(this::explode);
    failing.run();

    assertThat(failureOf(failing)).isSameAs(boom);
    assertThat(failureOf(failing)).isSameAs(boom);
    assertThat(failing.cancel(false)).isFalse();
    assertThat(failing.doneCalls).containsExactly(true);
  }

  @Test
  void firstSetWins() throws Exception {
    future.succeed("first");
    future.succeed("second");
    future.fail(boom);
    future.run();

    assertThat(future.get()).isEqualTo("first");
    assertThat(ran).isEmpty();
    assertThat(future.doneCalls).containsExactly(true);
  }

  @Test
  void setExceptionReleasesAWaiter() {
    Caller<String> waiter = blockedIn(future::get);
    future.fail(boom);
    assertThat(waiter.failure()).isInstanceOf(ExecutionException.class).hasCause(boom);
  }

  @Test
  void runPublishesThroughSetAndSetException() {
    class Watched extends PoolFutureTask<String> {
      Watched(Callable<String> task) {
        super(task);
      }

      @Override
      protected void set(String value) {
        ran.add(value);
        super.set(value);
      }

      @Override
      protected void setException(Throwable failure) {
        ran.add(failure);
        super.setException(failure);
      }
    }
    new Watched(() -> "value").run();
    new Watched(this::explode).run();
    assertThat(ran).containsExactly("value", boom);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancelledBeforeItRunsItNeverRuns(boolean interrupt) {
    assertThat(future.cancel(interrupt)).isTrue();
    assertThat(future.cancel(interrupt)).isFalse();
    future.run();
    future.succeed("late");

    assertThat(future.repeat()).isFalse();
    assertCancelled(future);
    assertThat(ran).isEmpty();
    assertThat(future.doneCalls).containsExactly(true);
    assertThat(Thread.interrupted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancelEndsARunningFutureAndInterruptsOnlyIfAsked(boolean interrupt) throws Exception {
    Gate gate = gate();
    Open<String> running = new Open<>(gate::pass);
    Caller<Object> runner = runInBackground(running);
    gate.awaitArrival();

    assertThat(running.cancel(interrupt)).isTrue();

    assertCancelled(running);
    if (!interrupt) {
      gate.open();
    }
    runner.result();
    assertThat(gate.wasInterrupted()).isEqualTo(interrupt);
    assertCancelled(running);
    assertThat(running.doneCalls).containsExactly(true);
  }

  @Test
  void runDoesNotReturnBeforeTheInterruptOfACancelHasLanded() throws Exception {
    Gate body = gate();
    Gate interrupting = gate();
    Open<String> running = new Open<>(body::pass);
    Thread runner =
        new Thread(running) {
          @Override
          public void interrupt() {
            interrupting.run();
            super.interrupt();
          }
        };
    runner.start();
    body.awaitArrival();
    inBackground(() -> running.cancel(true));
    interrupting.awaitArrival();

    body.open();

    assertThat(running).isCancelled();
    consistently(() -> assertThat(runner.isAlive()).isTrue());
    interrupting.open();
    runner.join();
  }

  @Test
  void secondThreadDoesNotEnterARunningTask() {
    Gate gate = gate();
    Open<String> running = new Open<>(gate::pass);
    runInBackground(running);
    gate.awaitArrival();

    running.run();

    assertThat(running.repeat()).isFalse();
    assertThat(gate.arrivals()).isEqualTo(1);
    assertThat(running).isNotDone();
  }

  @Test
  void runAndResetLeavesTheFuturePending() throws Exception {
    assertThat(future.repeat()).isTrue();
    assertThat(future.repeat()).isTrue();
    assertThat(future).isNotDone();
    assertThat(future.doneCalls).isEmpty();

    future.run();

    assertThat(future.get()).isEqualTo("result");
    assertThat(future.repeat()).isFalse();
    assertThat(ran).hasSize(3);
  }

  @Test
  void runAndResetStopsAtAFailure() {
    Open<String> failing = new Open<>(this::explode);
    assertThat(failing.repeat()).isFalse();
    assertThat(failureOf(failing)).isSameAs(boom);
  }

  @Test
  void runAndResetStopsAtACancelDuringTheRun() {
    AtomicReference<Open<Boolean>> self = new AtomicReference<>();
    self.set(new Open<>(() -> self.get().cancel(false)));
    assertThat(self.get().repeat()).isFalse();
  }

  @Test
  void everyWaiterIsReleasedThoughOthersGaveUp() throws Exception {
    List<Caller<String>> waiters =
        upTo(12).stream()
            .map(i -> blockedIn(() -> i % 2 == 0 ? future.get() : future.get(1, HOURS)))
            .toList();
    List<Caller<String>> quitters =
        List.of(waiters.get(0), waiters.get(5), waiters.get(6), waiters.get(11));
    quitters.forEach(Caller::interrupt);
    assertThat(quitters).map(Caller::failure).hasOnlyElementsOfType(InterruptedException.class);
    assertThat(quitters).noneMatch(Caller::endedInterrupted);

    future.run();

    assertThat(waiters)
        .filteredOn(waiter -> !quitters.contains(waiter))
        .map(Caller::result)
        .containsOnly("result");
  }

  @Test
  void timedGetWaitsItsTimeThoughUnparked() {
    long start = System.nanoTime();
    LockSupport.unpark(Thread.currentThread());
    assertThatThrownBy(() -> future.get(SHORT.toNanos(), NANOSECONDS))
        .isInstanceOf(TimeoutException.class);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
  }

  @Test
  void interruptedThreadCannotWaitButGetsAFinishedResult() throws Exception {
    Thread.currentThread().interrupt();
    assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);

    future.run();
    Thread.currentThread().interrupt();
    assertThat(future.get()).isEqualTo("result");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void waiterThatTimedOutLeavesNothingBehind() throws Exception {
    Reference<Thread> waiter =
        new WeakReference<>(
            new Caller<>(
                    () -> {
                      assertThatThrownBy(() -> future.get(5, MILLISECONDS))
                          .isInstanceOf(TimeoutException.class);
                      return Thread.currentThread();
                    })
                .result());
    awaitCollected(waiter);
    assertThat(future).isNotDone();
  }

  @Test
  void finishedFutureLetsGoOfItsTask() {
    Callable<String> task = noting("result");
    Reference<Object> reference = new WeakReference<>(task);
    PoolFutureTask<String> finished = new PoolFutureTask<>(task);
    task = null;
    finished.run();

    awaitCollected(reference);
    assertThat(finished).isDone();
  }

  @Test
  void waitersAreReleasedBeforeDoneRuns() throws Exception {
    Gate inDone = gate();
    PoolFutureTask<Integer> slowDone =
        new PoolFutureTask<>(() -> 1) {
          @Override
          protected void done() {
            inDone.run();
          }
        };
    Caller<Integer> waiter = blockedIn(slowDone::get);
    runInBackground(slowDone);
    assertThat(waiter.result()).isEqualTo(1);
  }
}
