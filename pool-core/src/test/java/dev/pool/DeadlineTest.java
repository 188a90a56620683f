package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The queue timeout and the run timeout. */
class DeadlineTest extends PoolFixture {
  /** Sets the limit only once the thread is held, so that the holder is not subject to it. */
  private ThreadPool stuckWithQueueTimeout(PoolBuilder builder) {
    ThreadPool pool = start(builder);
    occupy(pool);
    pool.reconfigure(settings -> settings.queueTimeout(SHORT));
    return pool;
  }

  /** Submits one task with a short run timeout; later ones have none. */
  private <F> F withRunTimeout(ThreadPool pool, Supplier<F> submission) {
    pool.reconfigure(settings -> settings.runTimeout(SHORT));
    F future = submission.get();
    pool.reconfigure(settings -> settings.runTimeout(null));
    return future;
  }

  @ParameterizedTest
  @EnumSource
  void waitingTasksExpireWhileEveryWorkerIsStuck(Variant variant) throws Exception {
    ThreadPool pool = stuckWithQueueTimeout(variant.configure(builder(1, 3)));
    long start = System.nanoTime();
    variant.executor(pool).execute(note(1));
    Future<Integer> submitted = variant.submit(pool, noting(2));
    Future<Integer> completable = variant.submitCompletable(pool, noting(3));

    assertTimedOut(submitted, "queue-timeout");
    assertTimedOut(completable, "queue-timeout");

    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
    assertThat(submitted).isNotCancelled();
    eventually(() -> assertThat(pool.stats().queueRemaining()).isEqualTo(3));
    drain(pool);
    assertThat(ran).isEmpty();
    assertThat(pool.stats().droppedCount(DropReason.EXPIRED)).isEqualTo(3);
    assertThat(pool.stats().failedCount()).isZero();
  }

  @Test
  void tasksExpireAfterShutdownToo() {
    ThreadPool pool = stuckWithQueueTimeout(builder(1, 3));
    Future<?> waiting = pool.submit(NOTHING);
    pool.shutdown();
    assertTimedOut(waiting, "queue-timeout");
  }

  @Test
  void foreignFutureNeverExpires() throws Exception {
    ThreadPool pool = stuckWithQueueTimeout(builder(1, 3));
    CompletableFuture<Integer> foreign = CompletableFuture.supplyAsync(() -> 1, pool);

    assertTimedOut(pool.submit(NOTHING), "queue-timeout");

    drain(pool);
    assertThat(foreign).isCompletedWithValue(1);
  }

  @Test
  void expiryMakesRoomForABlockedSubmitter() {
    ThreadPool pool =
        stuckWithQueueTimeout(builder(1, 1).rejectionPolicy(RejectionPolicy.block(LONG)));
    pool.execute(NOTHING);
    assertTimedOut(pool.submit(NOTHING), "queue-timeout");
  }

  @Test
  void expiryEndsABatch() throws Exception {
    ThreadPool pool = stuckWithQueueTimeout(builder(1, 3));
    assertTimedOut(pool.invokeAll(List.of(() -> 1)).get(0), "queue-timeout");
    assertThatThrownBy(() -> pool.invokeAny(List.of(() -> 1)))
        .hasCauseInstanceOf(TimeoutException.class);
  }

  @Test
  void taskBehindItsKeyExpiresAndTheKeyGoesOn() throws Exception {
    ThreadPool pool = start(2, 5);
    PoolView key = pool.forKey("key");
    occupy(key);
    pool.reconfigure(settings -> settings.queueTimeout(SHORT));
    Future<?> expiring = key.submit(note("expired"));
    pool.reconfigure(settings -> settings.queueTimeout(null));
    key.execute(note("next"));

    assertTimedOut(expiring, "queue-timeout");

    consistently(() -> assertThat(ran).isEmpty());
    drain(pool);
    assertThat(ran).containsExactly("next");
  }

  @Test
  void queueTimeoutEndsWhenTheTaskStarts() throws Exception {
    Gate gate = gate();
    ThreadPool pool = start(builder(1, 1).queueTimeout(Duration.ofSeconds(1)));
    Future<String> future = pool.submit(gate::pass);
    assertTimedOut(pool.submit(NOTHING), "queue-timeout");
    gate.open();
    assertThat(resultOf(future)).isEqualTo("passed");
  }

  @Test
  void queueTimeoutOfATimerStartsWhenItIsDue() {
    ScheduledThreadPool pool = startScheduler(1, 5);
    occupy(pool);
    pool.reconfigure(settings -> settings.queueTimeout(SHORT));
    Future<?> distant = pool.schedule(NOTHING, 1, HOURS);
    assertTimedOut(pool.schedule(NOTHING, 1, MILLISECONDS), "queue-timeout");
    assertThat(distant).isNotDone();
  }

  @Test
  void blockedDependentOfAnExpiredTaskHoldsUpNoOtherDeadline() throws Exception {
    ThreadPool pool = stuckWithQueueTimeout(builder(1, 3));
    Gate dependent = gate();
    inBackground(
        () -> pool.submitCompletable(() -> 1).whenComplete((result, failure) -> dependent.run()));
    dependent.awaitArrival();

    assertTimedOut(pool.submit(NOTHING), "queue-timeout");
    assertThat(resultOf(startScheduler(1, 1).schedule(() -> 1, 1, MILLISECONDS))).isEqualTo(1);
  }

  @Test
  void slowDependentsOfManyExpiredTasksDoNotWaitInOneLine() {
    ThreadPool pool = stuckWithQueueTimeout(builder(1, 200));
    SynchronousQueue<String> meeting = new SynchronousQueue<>();

    List<CompletableFuture<Boolean>> met = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      met.add(pool.submitCompletable(() -> false).exceptionally(expiry -> meetsAnother(meeting)));
    }

    assertThat(met).map(PoolFixture::resultOf).contains(true);
  }

  private static boolean meetsAnother(SynchronousQueue<String> meeting) {
    try {
      return meeting.offer("here") || meeting.poll(5, MILLISECONDS) != null;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @EnumSource
  void overrunningTaskIsInterruptedAndItsFutureFails(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 3)).runTimeout(SHORT));
    long start = System.nanoTime();

    assertTimedOut(variant.submit(pool, gate()::pass), "run-timeout");
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
    assertTimedOut(variant.submitCompletable(pool, gate()::pass), "run-timeout");

    awaitIdle(pool);
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(2);
    assertThat(pool.stats().failedCount()).isEqualTo(2);
    assertThat(pool.stats().droppedCount()).isZero();
    assertThat(failures).isEmpty();
  }

  @Test
  void overrunOfAnExecutedOrUnreadTaskIsReportedOnce() throws Exception {
    ThreadPool pool = start(builder(1, 3).runTimeout(SHORT));
    Gate gate = gate();
    Runnable failsWhenInterrupted =
        () -> {
          gate.run();
          explode();
        };
    pool.execute(failsWhenInterrupted);
    pool.submit(failsWhenInterrupted);
    pool.shutdown();

    awaitTerminated(pool);

    assertThat(failures).hasSize(2).hasOnlyElementsOfType(TimeoutException.class);
    assertThat(pool.stats().failedCount()).isEqualTo(2);
  }

  @Test
  void taskThatIgnoresTheInterruptKeepsItsThreadAndKey() throws Exception {
    ThreadPool pool = start(2, 3);
    Gate stubborn = stubbornGate();
    Future<?> overrun = withRunTimeout(pool, () -> pool.forKey("key").submit(stubborn));
    Future<Boolean> next = pool.forKey("key").submit(Thread::interrupted);

    assertTimedOut(overrun, "run-timeout");
    stubborn.awaitInterrupt();

    consistently(() -> assertThat(next).isNotDone());
    assertThat(pool.stats().activeCount()).isEqualTo(1);
    assertThat(pool.stats().completedCount()).isZero();
    stubborn.open();
    assertThat(resultOf(next)).isFalse();
    assertTimedOut(overrun, "run-timeout");
  }

  @Test
  void timeInTheQueueDoesNotCountAsRunning() {
    ThreadPool pool = start(1, 3);
    occupy(pool);
    Future<?> waiting = withRunTimeout(pool, () -> pool.submit(NOTHING));
    consistently(() -> assertThat(waiting).isNotDone());
  }

  @Test
  void deadlineOfAFinishedTaskDoesNotHitTheNext() {
    ThreadPool pool = start(1, 3);
    withRunTimeout(pool, () -> pool.submit(NOTHING));
    Gate next = occupy(pool);
    consistently(() -> assertThat(next.wasInterrupted()).isFalse());
  }

  @Test
  void runTimeoutNeverAppliesOnTheCallersThread() throws Exception {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.callerRuns()));
    occupy(pool);
    pool.reconfigure(settings -> settings.runTimeout(Duration.ofMillis(1)));
    Gate gate = gate();
    Caller<Future<String>> caller = inBackground(() -> pool.submit(gate::pass));
    gate.awaitArrival();

    consistently(() -> assertThat(gate.wasInterrupted()).isFalse());

    gate.open();
    assertThat(resultOf(caller.result())).isEqualTo("passed");
  }

  @Test
  void runTimeoutInterruptsWhileEveryNotifierIsInACallback() throws Exception {
    ThreadPool pool = start(builder(1, 10_000).runTimeout(Duration.ofMillis(300)));
    Gate fallback = gate();
    Gate overrunning = stubbornGate();
    pool.execute(overrunning);
    overrunning.awaitArrival();
    pool.reconfigure(settings -> settings.queueTimeout(SHORT));
    Thread self = Thread.currentThread();
    for (int i = 0; i < 5_000; i++) {
      pool.submitCompletable(() -> "late")
          .exceptionally(expiry -> Thread.currentThread() == self ? "" : fallback.pass());
    }
    overrunning.awaitInterrupt();
    assertThat(pool.stats().droppedCount(DropReason.EXPIRED)).isLessThan(5_000);
  }

  @Test
  void interruptThatBlocksHoldsUpNoOtherDeadline() {
    Gate closingChannel = gate();
    ThreadFactory threads =
        task ->
            new Thread(task) {
              @Override
              public void interrupt() {
                if (closingChannel.arrivals() == 0) {
                  closingChannel.run();
                }
                super.interrupt();
              }
            };
    ThreadPool pool = start(builder(2, 10).threadFactory(threads).runTimeout(SHORT));
    pool.execute(gate());
    closingChannel.awaitArrival();
    assertTimedOut(pool.submit(gate()), "run-timeout");
  }
}
