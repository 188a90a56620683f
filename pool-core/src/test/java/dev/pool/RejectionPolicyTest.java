package dev.pool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The built-in policies on a pool of one busy thread and a full queue, with each mix of features.
 */
@ParameterizedClass
@EnumSource
class RejectionPolicyTest extends PoolFixture {
  private final Variant variant;
  private ThreadPool pool;
  private Executor executor;
  private Gate busy;
  private Future<String> oldest;

  RejectionPolicyTest(Variant variant) {
    this.variant = variant;
  }

  private void fill(RejectionPolicy policy) {
    pool = start(variant.configure(builder(1, 1)).rejectionPolicy(policy));
    executor = variant.executor(pool);
    busy = occupy(executor);
    oldest = submit("oldest");
  }

  private Future<String> submit(String label) {
    return variant.submit(pool, noting(label));
  }

  private void assertOnlyTheOldestRuns() throws InterruptedException {
    drain(pool);
    assertThat(ran).containsExactly("oldest");
  }

  @Test
  void abortThrowsWithTheNameAndLiveCounts() throws Exception {
    fill(RejectionPolicy.abort());

    assertThatThrownBy(() -> submit("new"))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContainingAll(name, "1 of 1", "queue-capacity");
    assertRefused(() -> executor.execute(note("new")));
    assertRefused(() -> variant.submitCompletable(pool, noting("new")));

    assertOnlyTheOldestRuns();
    assertThat(pool.stats().rejectedCount()).isEqualTo(3);
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void discardCancelsTheNewFutureAndSaysWhy() throws Exception {
    fill(RejectionPolicy.discard());

    assertDropped(submit("new"), "discard");
    assertDropped(variant.submitCompletable(pool, noting("new")), "discard");
    executor.execute(note("new"));

    assertOnlyTheOldestRuns();
    assertThat(pool.stats().rejectedCount()).isEqualTo(3);
    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isEqualTo(3);
    assertThat(pool.stats().droppedCount()).isEqualTo(3);
    assertThat(failures).isEmpty();
  }

  @Test
  void discardOldestCancelsTheEvictedFutureAndSaysWhy() throws Exception {
    fill(RejectionPolicy.discardOldest());
    Caller<String> waiter = blockedIn(oldest::get);

    Future<String> second = variant.submitCompletable(pool, noting("second"));
    executor.execute(note("third"));
    submit("fourth");

    assertThat(waiter.failure()).isInstanceOf(CancellationException.class);
    assertDropped(oldest, "evict|oldest");
    assertDropped(second, "evict|oldest");
    drain(pool);
    assertThat(ran).containsExactly("fourth");
    assertThat(pool.stats().rejectedCount()).isEqualTo(3);
    assertThat(pool.stats().droppedCount(DropReason.EVICTED)).isEqualTo(3);
    assertThat(pool.stats().droppedCount()).isEqualTo(3);
  }

  private void assertDropped(Future<?> future, String reason) {
    assertThat(future).isCancelled();
    assertThatThrownBy(future::get)
        .isInstanceOf(CancellationException.class)
        .hasMessageContaining(name)
        .hasMessageFindingMatch("(?i)" + reason);
  }

  @Test
  void callerRunsOnTheSubmittingThread() throws Exception {
    assumeFalse(variant.has(Variant.KEYED));
    fill(RejectionPolicy.callerRuns());

    executor.execute(() -> ran.add(Thread.currentThread()));
    Future<Thread> submitted = variant.submit(pool, Thread::currentThread);
    CompletableFuture<Thread> completable = variant.submitCompletable(pool, Thread::currentThread);

    assertThat(ran).containsExactly(Thread.currentThread());
    assertThat(submitted.get(0, SECONDS)).isSameAs(Thread.currentThread());
    assertThat(completable).isCompletedWithValue(Thread.currentThread());
    drain(pool);
    assertThat(pool.stats().rejectedCount()).isEqualTo(3);
    assertThat(pool.stats().completedCount()).isEqualTo(2);
    assertThat(pool.stats().droppedCount()).isZero();
  }

  @Test
  void failureOnTheCallerGoesWhereItWouldOnAWorker() throws Exception {
    assumeFalse(variant.has(Variant.KEYED));
    fill(RejectionPolicy.callerRuns());

    executor.execute(this::explode);
    assertThat(failures).containsExactly(boom);
    assertThat(failureOf(variant.submit(pool, this::explode))).isSameAs(boom);

    drain(pool);
    assertThat(failures).containsExactly(boom);
    assertThat(pool.stats().failedCount()).isEqualTo(2);
  }

  @Test
  void blockWaitsForRoomAndIsThenNoRejection() throws Exception {
    fill(RejectionPolicy.block(LONG));
    Caller<Future<String>> submitter = blockedIn(() -> submit("new"));

    busy.open();

    assertThat(resultOf(submitter.result())).isEqualTo("new");
    assertThat(ran).containsExactly("oldest", "new");
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void blockRefusesAfterItsTimeout() throws Exception {
    fill(RejectionPolicy.block(SHORT));
    long start = System.nanoTime();

    assertThatThrownBy(() -> submit("new"))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining(name);

    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(SHORT.toNanos());
    assertThat(pool.stats().rejectedCount()).isEqualTo(1);
    assertOnlyTheOldestRuns();
  }

  @Test
  void blockRefusesOnInterruptAndKeepsIt() throws Exception {
    fill(RejectionPolicy.block(LONG));
    Caller<Future<String>> submitter = blockedIn(() -> submit("new"));

    submitter.interrupt();

    assertThat(submitter.failure()).isInstanceOf(RejectedExecutionException.class);
    assertThat(submitter.endedInterrupted()).isTrue();
    assertOnlyTheOldestRuns();
  }

  @Test
  void blockTakesThePlaceOfACancelledTask() throws Exception {
    fill(RejectionPolicy.block(LONG));
    Caller<Future<String>> submitter = blockedIn(() -> submit("new"));

    oldest.cancel(false);

    assertThat(submitter.result()).isNotDone();
    drain(pool);
    assertThat(ran).containsExactly("new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void blockedSubmittersAreRefusedAtShutdown(boolean now) {
    fill(RejectionPolicy.block(LONG));
    List<Caller<Future<String>>> submitters =
        upTo(3).stream().map(i -> blockedIn(() -> submit("new"))).toList();

    if (now) {
      assertThat(pool.shutdownNow()).hasSize(1);
    } else {
      pool.shutdown();
    }

    assertThat(submitters)
        .map(Caller::failure)
        .hasOnlyElementsOfType(RejectedExecutionException.class);
    assertThat(pool.stats().rejectedCount()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8})
  void blockLosesNoTaskOfManySubmitters(int capacity) throws Exception {
    pool =
        start(variant.configure(builder(2, capacity)).rejectionPolicy(RejectionPolicy.block(LONG)));
    Callable<Object> producer =
        Executors.callable(() -> upTo(100).forEach(i -> variant.executor(pool).execute(note(i))));

    for (Caller<Object> caller : upTo(4).stream().map(i -> inBackground(producer)).toList()) {
      caller.result();
    }

    drain(pool);
    assertThat(ran).hasSize(400);
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @ParameterizedTest
  @MethodSource("policies")
  void everyPolicyThrowsAfterShutdown(RejectionPolicy policy) throws Exception {
    fill(policy);
    pool.shutdown();

    assertThatThrownBy(() -> submit("new"))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining(name);
    assertRefused(() -> executor.execute(note("new")));
    assertRefused(() -> variant.submitCompletable(pool, noting("new")));

    assertOnlyTheOldestRuns();
    assertRefused(() -> submit("new"));
    assertThat(pool.stats().rejectedCount()).isEqualTo(4);
  }

  @Test
  void foreignFutureIsRefusedRatherThanDiscarded() throws Exception {
    fill(RejectionPolicy.discard());

    assertRefused(() -> CompletableFuture.supplyAsync(() -> 1, executor));
    assertRefused(() -> executor.execute(new FutureTask<>(() -> 1)));

    assertOnlyTheOldestRuns();
    assertThat(pool.stats().droppedCount()).isZero();
    assertThat(pool.stats().rejectedCount()).isEqualTo(2);
  }

  @Test
  void foreignFutureIsNeverEvicted() throws Exception {
    fill(RejectionPolicy.discardOldest());
    CompletableFuture<Integer> foreign = CompletableFuture.supplyAsync(() -> 1, executor);

    assertRefused(() -> submit("new"));

    drain(pool);
    assertThat(foreign).isCompletedWithValue(1);
    assertThat(ran).isEmpty();
  }
}
