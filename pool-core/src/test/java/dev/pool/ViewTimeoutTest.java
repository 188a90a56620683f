package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTimeoutTest extends PoolFixture {
  /** Long enough for a task to start on a busy machine. */
  private static final Duration AFTER_THE_START = Duration.ofMillis(700);

  private static final String OWN = "its timeout";

  @Test
  void waitingTaskLeavesTheQueue() throws Exception {
    ThreadPool pool = start(1, 3);
    occupy(pool);
    PoolView view = pool.withTimeout(SHORT);
    view.execute(note("execute"));
    assertTimedOut(view.submit(note("submit")), "did not start within its timeout of 30ms");
    assertTimedOut(view.submitCompletable(noting("completable")), OWN);
    eventually(() -> assertThat(pool.stats().droppedCount(DropReason.EXPIRED)).isEqualTo(3));
    assertThat(pool.stats().queueSize()).isZero();
    drain(pool);
    assertThat(ran).isEmpty();
  }

  @Test
  void runningTaskIsInterruptedAndKeepsItsKeyUntilItReturns() throws Exception {
    ThreadPool pool = start(2, 3);
    Gate gate = stubbornGate();
    Future<?> late = pool.withTimeout(AFTER_THE_START).forKey("key").submit(gate);
    Future<Boolean> next = pool.forKey("key").submit(Thread::interrupted);
    assertTimedOut(late, "did not end within its timeout");
    gate.awaitInterrupt();
    assertThat(next.isDone()).isFalse();
    gate.open();
    assertThat(resultOf(next)).isFalse();
    assertThat(pool.stats().failedCount()).isOne();
  }

  @Test
  void overrunOfAnExecutedTaskIsReported() {
    start(1, 1).withTimeout(AFTER_THE_START).execute(gate());
    eventually(() -> assertThat(failures).singleElement().isInstanceOf(TimeoutException.class));
  }

  @Test
  void eachCallOfAViewHasItsOwnDeadline() throws Exception {
    PoolView view = start(1, 1).withTimeout(AFTER_THE_START);
    assertTimedOut(view.submit(gate()), OWN);
    assertThat(resultOf(view.submit(noting("fresh")))).isEqualTo("fresh");
  }

  @Test
  void taskWhoseTimeIsUpNeverStarts() throws Exception {
    ThreadPool pool = start(2, 100);
    for (int label : upTo(100)) {
      assertTimedOut(pool.withTimeout(Duration.ofNanos(1)).submit(note(label)), OWN);
    }
    drain(pool);
    assertThat(ran).isEmpty();
  }

  @Test
  void earlierLimitWins() {
    ThreadPool strict = start(builder(1, 2).queueTimeout(SHORT));
    ThreadPool lax = start(builder(1, 2).queueTimeout(LONG).runTimeout(LONG));
    ThreadPool shortRuns = start(builder(1, 2).runTimeout(SHORT));
    occupy(strict);
    assertTimedOut(strict.withTimeout(LONG).submit(NOTHING), "queue-timeout of 30ms");
    assertTimedOut(shortRuns.withTimeout(LONG).submit(gate()), "run-timeout of 30ms");
    assertTimedOut(lax.withTimeout(SHORT).withTimeout(LONG).submit(gate()), OWN);
    assertTimedOut(lax.withTimeout(LONG).withTimeout(SHORT).submit(gate()), OWN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitForRoomEndsWithTheTimeout(boolean scheduler) throws Exception {
    PoolBuilder settings = builder(1, 1).rejectionPolicy(RejectionPolicy.block(LONG));
    ThreadPool pool = track(scheduler ? settings.buildScheduled() : settings.build());
    occupy(pool);
    pool.execute(NOTHING);
    PoolView view = pool.withTimeout(SHORT);

    assertTimedOut(view.submit(note("plain")), OWN);
    assertTimedOut(view.forKey("key").submitCompletable(noting("keyed")), OWN);
    assertRefused(() -> CompletableFuture.runAsync(note("foreign"), view).join());
    assertCallTimesOut(() -> view.forEach(upTo(3), ran::add));

    assertThat(pool.stats().queueRemaining()).isZero();
    assertThat(pool.stats().droppedCount(DropReason.EXPIRED)).isEqualTo(3);
    drain(pool);
    assertThat(ran).isEmpty();
  }

  @Test
  void runOnTheCallerIsInterruptedAndTheCallerIsNot() {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.callerRuns()));
    occupy(pool);
    Future<?> late =
        pool.withTimeout(AFTER_THE_START)
            .submit(
                () -> {
                  gate().run();
                  ran.add(Thread.currentThread());
                  Thread.currentThread().interrupt();
                });
    assertThat(Thread.interrupted()).isFalse();
    assertThat(ran).containsExactly(Thread.currentThread());
    assertTimedOut(late, OWN);
  }

  @Test
  void futureMadeElsewhereIsNeverDroppedButInterrupted() throws Exception {
    ThreadPool pool = start(1, 2);
    Gate busy = occupy(pool);
    Gate gate = gate();
    Future<String> foreign = CompletableFuture.supplyAsync(gate::pass, pool.withTimeout(SHORT));
    assertTimedOut(pool.withTimeout(SHORT).submit(NOTHING), OWN);
    busy.open();
    assertThat(resultOf(foreign)).isEqualTo("passed");
    assertThat(gate.wasInterrupted()).isTrue();
  }

  @Test
  void oneDeadlineCoversAnEndlessInputOfQuickTasks() {
    ThreadPool pool = start(2, 10);
    Iterable<Integer> endless = () -> Stream.generate(() -> 1).iterator();
    assertCallTimesOut(() -> pool.withTimeout(SHORT).forEach(endless, item -> {}));
    assertCallTimesOut(() -> pool.withTimeout(SHORT).forEach(endless, 1, item -> {}));
    assertThat(failures).isEmpty();
  }

  @Test
  void mapThatTimesOutLeavesNothingBehind() throws Exception {
    ThreadPool pool = start(2, 10);
    Gate gate = gate();
    assertCallTimesOut(() -> pool.withTimeout(SHORT).map(upTo(50), item -> gate.pass()));
    awaitIdle(pool);
    assertThat(pool.withTimeout(LONG).map(upTo(3), item -> -item)).isEqualTo(List.of(0, -1, -2));
    drain(pool);
    assertThat(failures).isEmpty();
  }

  @Test
  void groupsTimeRunsFromItsOpening() {
    PoolView view = start(2, 10).withTimeout(SHORT);
    try (TaskGroup group = view.group()) {
      assertTimedOut(view.submit(gate()), OWN);
      var unused = group.fork(noting("too late"));
      assertCallTimesOut(group::join);
    }
    assertThat(ran).isEmpty();
  }

  private static void assertCallTimesOut(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(CompletionException.class)
        .cause()
        .isInstanceOf(TimeoutException.class);
  }

  @Test
  void timeoutStaysOnRealTimeBesideAManualClock() {
    ScheduledThreadPool pool = track(builder(1, 5).clock(new ManualClock()).buildScheduled());
    Future<?> timer = pool.schedule(NOTHING, 0, HOURS);
    assertTimedOut(pool.withTimeout(SHORT).submit(gate()), OWN);
    assertThat(timer.isDone()).isFalse();
  }

  @Test
  void longestTimeoutSaturates() throws Exception {
    PoolView view = start(1, 1).withTimeout(ChronoUnit.FOREVER.getDuration());
    assertThat(resultOf(view.submit(noting("ran")))).isEqualTo("ran");
  }

  @Test
  void timeoutThatCannotActIsRefused() {
    ThreadPool pool = start(1, 1);
    assertThatIllegalArgumentException().isThrownBy(() -> pool.withTimeout(Duration.ZERO));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.withTimeout(SHORT.negated()));
    ThreadPool own = start(builder().queue(new LinkedBlockingQueue<>()));
    assertThatIllegalStateException()
        .isThrownBy(() -> own.withTimeout(SHORT))
        .withMessageContaining("a queue of your own");
  }
}
