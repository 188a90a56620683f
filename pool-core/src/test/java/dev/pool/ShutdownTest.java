package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The five states, and the fate of each task on the way through them. */
class ShutdownTest extends PoolFixture {
  @Test
  void poolPassesThroughAllFiveStates() throws Exception {
    Gate tidying = stubbornGate();
    PoolListener slowToEnd =
        new PoolListener() {
          @Override
          public void terminated() {
            tidying.run();
          }
        };
    ThreadPool pool = start(builder(1, 1).listener(slowToEnd));
    Gate busy = stubbornGate();
    pool.execute(busy);
    busy.awaitArrival();
    assertThat(pool.state()).isEqualTo(PoolState.RUNNING);
    assertThat(pool.isShutdown()).isFalse();

    pool.shutdown();
    assertThat(pool.state()).isEqualTo(PoolState.SHUTDOWN);
    assertThat(pool.isShutdown()).isTrue();

    pool.shutdownNow();
    pool.shutdown();
    assertThat(pool.state()).isEqualTo(PoolState.STOP);

    busy.open();
    tidying.awaitArrival();
    assertThat(pool.state()).isEqualTo(PoolState.TIDYING);
    assertThat(pool.isTerminated()).isFalse();
    assertThat(pool.awaitTermination(1, MILLISECONDS)).isFalse();

    tidying.open();
    awaitTerminated(pool);
    assertThat(pool.shutdownNow()).isEmpty();
    assertThat(pool.state()).isEqualTo(PoolState.TERMINATED);
    assertThat(pool.isTerminated()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void shutdownRunsAcceptedTasksAndInterruptsNone(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 10)));
    Gate busy = occupy(variant.executor(pool));
    upTo(5).forEach(i -> variant.submit(pool, noting(i)));

    drain(pool);

    assertThat(ran).containsExactlyElementsOf(upTo(5));
    assertThat(busy.wasInterrupted()).isFalse();
    assertThat(pool.stats().poolSize()).isZero();
  }

  @Test
  void unusedPoolTerminates() throws Exception {
    ThreadPool pool = start(2, 2);
    assertThat(pool.awaitTermination(0, SECONDS)).isFalse();
    drain(pool);
    assertThat(pool.stats().largestPoolSize()).isZero();
  }

  @Test
  void idleThreadsEndAtShutdown() throws Exception {
    ThreadPool pool = start(builder(4, 2).prestart(true));
    Thread worker = resultOf(pool.submit(Thread::currentThread));
    awaitParked(worker);
    drain(pool);
    eventually(() -> assertThat(worker.isAlive()).isFalse());
  }

  @Test
  void noThreadOutlivesThePool() throws Exception {
    ScheduledThreadPool pool = track(builder(2, 10).runTimeout(SHORT).buildScheduled());
    pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
    assertTimedOut(pool.submit(gate()), "run-timeout");
    drain(pool);
    eventually(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains(name)));
  }

  @ParameterizedTest
  @EnumSource
  void shutdownNowCancelsOurFuturesAndReturnsTheTasksAsGiven(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 10)));
    Gate busy = occupy(variant.executor(pool));
    Runnable executed = note("executed");
    variant.executor(pool).execute(executed);
    Future<String> submitted = variant.submit(pool, noting("submitted"));
    CompletableFuture<String> completable = variant.submitCompletable(pool, noting("completable"));
    Caller<String> getter = blockedIn(submitted::get);
    Caller<String> joiner = blockedIn(completable::join);

    List<Runnable> returned = pool.shutdownNow();

    assertThat(submitted).isCancelled();
    assertThat(completable).isCancelled();
    assertThat(getter.failure()).isInstanceOf(CancellationException.class);
    assertThat(joiner.failure()).isInstanceOf(CancellationException.class);
    awaitTerminated(pool);
    assertThat(busy.wasInterrupted()).isTrue();
    assertThat(ran).isEmpty();
    assertThat(pool.stats().queueSize()).isZero();
    assertThat(pool.stats().droppedCount(DropReason.SHUTDOWN)).isEqualTo(3);
    assertThat(pool.stats().droppedCount()).isEqualTo(3);

    assertThat(returned).hasSize(3).startsWith(executed);
    returned.forEach(Runnable::run);
    assertThat(ran).containsExactly("executed", "submitted", "completable");
    assertThat(((PoolFutureTask<?>) returned.get(1)).get()).isEqualTo("submitted");
  }

  @Test
  void shutdownNowReturnsASubmittedRunnableItself() {
    ThreadPool pool = start(1, 10);
    occupy(pool);
    Runnable withResult = note("with result");
    pool.submit(NOTHING);
    pool.submit(withResult, 1);
    pool.submit(note("cancelled")).cancel(false);

    assertThat(pool.shutdownNow()).containsExactly(NOTHING, withResult);
    assertThat(pool.shutdownNow()).isEmpty();
  }

  @Test
  void shutdownNowReturnsFuturesMadeElsewhereStillRunnable() throws Exception {
    ThreadPool pool = start(1, 10);
    occupy(pool);
    CompletableFuture<Integer> supplied = CompletableFuture.supplyAsync(() -> 1, pool);
    PoolFutureTask<Integer> own = new PoolFutureTask<>(() -> 2);
    pool.execute(own);

    pool.shutdownNow().forEach(Runnable::run);

    assertThat(supplied).isCompletedWithValue(1);
    assertThat(resultOf(own)).isEqualTo(2);
  }

  @Test
  void shutdownNowAfterShutdownStillReturnsTheWaitingTasks() {
    ThreadPool pool = start(1, 10);
    occupy(pool);
    pool.execute(NOTHING);
    pool.shutdown();
    assertThat(pool.shutdownNow()).containsExactly(NOTHING);
  }

  @Test
  void taskThatStartsDuringShutdownNowIsInterrupted() throws Exception {
    for (int round = 0; round < 100; round++) {
      ThreadPool pool = start(builder(1, 1).prestart(round % 2 == 0));
      Gate gate = gate();
      pool.execute(gate);

      int returned = pool.shutdownNow().size();

      awaitTerminated(pool);
      assertThat(returned + gate.arrivals()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void acceptedTasksEitherRunOrAreReturned(Variant variant) throws Exception {
    for (int round = 0; round < 12; round++) {
      int capacity = List.of(0, 4, 5_000).get(round % 3);
      ThreadPool pool = start(variant.configure(builder(1, capacity)).maxSize(3));
      AtomicInteger runs = new AtomicInteger();
      CountDownLatch underWay = new CountDownLatch(3);
      Callable<Integer> producer =
          () -> {
            underWay.countDown();
            return submitUntilShutdown(pool, variant.executor(pool), runs::incrementAndGet);
          };
      List<Caller<Integer>> producers = upTo(3).stream().map(i -> inBackground(producer)).toList();
      underWay.await();

      int returned = round % 2 == 0 ? pool.shutdownNow().size() : 0;
      drain(pool);

      int runsAtTermination = runs.get();
      int accepted = 0;
      for (Caller<Integer> caller : producers) {
        accepted += caller.result();
      }
      assertThat(runsAtTermination + returned).isEqualTo(accepted);
    }
  }

  private static int submitUntilShutdown(ThreadPool pool, Executor executor, Runnable task) {
    int accepted = 0;
    while (true) {
      try {
        executor.execute(task);
        accepted++;
      } catch (RejectedExecutionException e) {
        if (pool.isShutdown()) {
          return accepted;
        }
      }
    }
  }

  @Test
  void awaitTerminationWakesEveryWaiterAndHeedsInterrupts() throws Exception {
    ThreadPool pool = start(1, 1);
    List<Caller<Boolean>> waiters =
        upTo(3).stream().map(i -> blockedIn(() -> pool.awaitTermination(1, HOURS))).toList();

    waiters.get(0).interrupt();
    assertThat(waiters.get(0).failure()).isInstanceOf(InterruptedException.class);
    pool.shutdown();

    assertThat(waiters.get(1).result()).isTrue();
    assertThat(waiters.get(2).result()).isTrue();
  }

  @Test
  void closeWaitsForAcceptedTasks() throws Exception {
    ThreadPool pool = start(1, 1);
    Gate busy = occupy(pool);
    pool.execute(note("waiting"));
    Caller<Object> closer = blockedIn(Executors.callable(pool::close));

    busy.open();

    closer.result();
    assertThat(pool.isTerminated()).isTrue();
    assertThat(ran).containsExactly("waiting");
  }

  @Test
  void interruptTurnsCloseIntoShutdownNow() throws Exception {
    ThreadPool pool = start(1, 1);
    Gate busy = occupy(pool);
    Future<?> waiting = pool.submit(NOTHING);
    Caller<Object> closer = blockedIn(Executors.callable(pool::close));

    closer.interrupt();

    closer.result();
    assertThat(closer.endedInterrupted()).isTrue();
    assertThat(busy.wasInterrupted()).isTrue();
    assertThat(waiting).isCancelled();
    assertThat(pool.isTerminated()).isTrue();
  }

  @Test
  void closeOnAWorkerDoesNotWaitForThatWorker() throws Exception {
    ThreadPool pool = start(1, 1);
    resultOf(pool.submit(pool::close));
    awaitTerminated(pool);
  }

  @Test
  void closeOnAnotherPoolsWorkerDoesWait() throws Exception {
    ThreadPool pool = start(1, 1);
    Gate busy = occupy(pool);
    Future<Boolean> terminated =
        start(1, 1)
            .submit(
                () -> {
                  pool.close();
                  return pool.isTerminated();
                });
    eventually(() -> assertThat(pool.isShutdown()).isTrue());
    busy.open();
    assertThat(resultOf(terminated)).isTrue();
  }

  @Test
  void closeInTheTerminatedHookDoesNotWaitForItself() throws Exception {
    AtomicReference<ThreadPool> pool = new AtomicReference<>();
    PoolListener closing =
        new PoolListener() {
          @Override
          public void terminated() {
            pool.get().close();
          }
        };
    pool.set(start(builder(1, 1).listener(closing)));
    inBackground(Executors.callable(pool.get()::close)).result();
    assertThat(pool.get().isTerminated()).isTrue();
  }

  @Test
  void dependentOfADroppedFutureMayUseThePool() {
    ThreadPool pool = start(1, 1);
    occupy(pool);
    CompletableFuture<Throwable> retry =
        pool.submitCompletable(() -> 1)
            .handle((result, failure) -> catchThrowable(() -> pool.execute(NOTHING)));

    pool.shutdownNow();

    assertThat(retry.join()).isInstanceOf(RejectedExecutionException.class);
  }

  @Test
  void shutdownNowCancelsAStageOfOurFutureWhoseStepWaits() throws Exception {
    ThreadPool pool = start(1, 1);
    CompletableFuture<Integer> source = pool.submitCompletable(() -> 1);
    awaitIdle(pool);
    occupy(pool);
    CompletableFuture<Integer> stage = source.thenApplyAsync(n -> n + 1, pool);

    pool.shutdownNow();

    assertCancelled(stage);
  }

  @Test
  void cancelRunningReleasesThoseWhoWaitForAStubbornTask() {
    ThreadPool pool = start(2, 1);
    Gate stubborn = stubbornGate();
    List<Future<String>> running =
        List.of(pool.submit(stubborn::pass), pool.submitCompletable(stubborn::pass));
    stubborn.awaitArrivals(2);

    pool.cancelRunning();

    running.forEach(PoolFixture::assertCancelled);
    stubborn.awaitInterrupt();
    assertThat(pool.stats().activeCount()).isEqualTo(2);
  }
}
