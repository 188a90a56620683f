package dev.pool;

import static java.util.concurrent.CompletableFuture.allOf;
import static java.util.concurrent.CompletableFuture.anyOf;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A task that waits lends its place, however the wait is written, and only to its own tasks. */
class LendingTest extends PoolFixture {
  /** The ways in which a parent gives its pool a child and waits for it. */
  enum Idiom {
    GET,
    TIMED_GET,
    TIMED_STAGE,
    SUPPLY_ASYNC,
    RUN_ASYNC,
    ASYNC_STAGES,
    ALL_OF,
    ANY_OF,
    COMPOSED_WITH_FOREIGN,
    FUTURE_TASK,
    LATCH;

    void await(ThreadPool pool, Runnable child) throws Exception {
      Callable<?> call = Executors.callable(child);
      switch (this) {
        case GET -> pool.submit(child).get();
        case TIMED_GET -> pool.submit(child).get(1, HOURS);
        case TIMED_STAGE -> pool.submitCompletable(call).thenApplyAsync(x -> x, pool).get(1, HOURS);
        case SUPPLY_ASYNC -> supplyAsync(() -> 1, pool).thenRun(child).get(1, HOURS);
        case RUN_ASYNC -> runAsync(child, pool).join();
        case ASYNC_STAGES ->
            runAsync(NOTHING, pool).thenRunAsync(NOTHING, pool).thenRunAsync(child, pool).join();
        case ALL_OF -> allOf(pool.submitCompletable(call), runAsync(NOTHING, pool)).join();
        case ANY_OF -> anyOf(runAsync(child, pool), new CompletableFuture<>()).join();
        case COMPOSED_WITH_FOREIGN ->
            pool.submitCompletable(() -> 1).thenCompose(x -> runAsync(child, pool)).join();
        case FUTURE_TASK -> {
          FutureTask<?> task = new FutureTask<>(call);
          pool.execute(task);
          task.get();
        }
        case LATCH -> {
          CountDownLatch done = new CountDownLatch(1);
          pool.execute(
              () -> {
                child.run();
                done.countDown();
              });
          done.await();
        }
      }
    }

    void nest(ThreadPool pool, int levels, Runnable leaf) {
      try {
        await(pool, levels == 1 ? leaf : () -> nest(pool, levels - 1, leaf));
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private final AtomicInteger atWork = new AtomicInteger();
  private final AtomicInteger mostAtWork = new AtomicInteger();

  private void work() {
    mostAtWork.accumulateAndGet(atWork.incrementAndGet(), Math::max);
    LockSupport.parkNanos(100_000);
    atWork.decrementAndGet();
  }

  private void parentsFinish(ThreadPool pool, int parents, Runnable parent) throws Exception {
    Gate busy = occupy(pool, 2);
    List<? extends Future<?>> all = upTo(parents).stream().map(i -> pool.submit(parent)).toList();
    busy.open();
    for (Future<?> future : all) {
      resultOf(future);
    }
  }

  @ParameterizedTest
  @EnumSource
  void nestedWaitsFinishWithinMaxSize(Idiom idiom) throws Exception {
    ThreadPool pool = start(2, 1_000);
    parentsFinish(
        pool,
        30,
        () -> {
          work();
          idiom.nest(pool, 4, this::work);
          work();
        });
    assertThat(mostAtWork).hasValueLessThanOrEqualTo(2);
    assertThat(pool.stats().largestPoolSize()).isEqualTo(2);
    drain(pool);
    assertThat(failures).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void theyFinishOnAUsersQueueAndWithEnvelopes(Idiom idiom) throws Exception {
    for (PoolBuilder settings :
        List.of(
            builder().coreSize(2).queue(new LinkedBlockingQueue<>()),
            builder(2, 100).queueOrder(QueueOrder.PRIORITY),
            builder(2, 100).decorator(task -> task))) {
      ThreadPool pool = start(settings);
      parentsFinish(pool, 6, () -> idiom.nest(pool, 2, note("leaf")));
    }
    assertThat(ran).hasSize(18);
  }

  @Test
  void waitThatCannotBeRefusedNestsBeyondTheLimit() throws Exception {
    ThreadPool pool = start(2, 10);
    resultOf(pool.submit(() -> Idiom.RUN_ASYNC.nest(pool, 600, note("leaf"))));
    assertThat(ran).containsExactly("leaf");
  }

  @Test
  void stageQueuedByAFinishedChildStillBelongsToItsParent() throws Exception {
    ThreadPool pool = start(2, 10);
    Gate first = gate();
    CountDownLatch outsiderQueued = new CountDownLatch(1);
    CompletableFuture<Void> chainEnded = new CompletableFuture<>();
    Future<?> parent =
        pool.submit(
            () -> {
              CompletableFuture<Void> chain =
                  runAsync(first, pool).thenRunAsync(note("second"), pool);
              outsiderQueued.countDown();
              chain.join();
              chainEnded.complete(null);
            });
    outsiderQueued.await();
    first.awaitArrival();
    pool.execute(chainEnded::join); // It takes the thread that ran the first stage.
    first.open();
    resultOf(parent);
    assertThat(ran).containsExactly("second");
  }

  @Test
  void waitForARemoteCallLetsNoOtherTaskIn() throws Exception {
    ThreadPool pool = start(2, 100);
    CompletableFuture<Void> remote = new CompletableFuture<>();
    AtomicInteger calling = new AtomicInteger();
    Runnable call =
        () -> {
          calling.incrementAndGet();
          remote.join();
        };
    Future<?> parent =
        pool.submit(
            () ->
                allOf(
                        upTo(10).stream()
                            .map(i -> runAsync(call, pool))
                            .toArray(CompletableFuture<?>[]::new))
                    .join());
    eventually(() -> assertThat(calling).hasValue(2));
    runAsync(note("outsider"), pool);
    consistently(() -> assertThat(ran).isEmpty());
    assertThat(calling).hasValue(2);
    remote.complete(null);
    resultOf(parent);
  }

  @Test
  void workerWhoseWaitEndedTakesNoTaskUntilItsPlaceIsBack() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool);
    Gate child = gate();
    Future<?> parent = pool.submit(() -> pool.submit(child).get(SHORT.toNanos(), NANOSECONDS));
    assertThat(failureOf(parent)).isInstanceOf(TimeoutException.class);
    Future<String> next = pool.submit(noting("next"));
    consistently(() -> assertThat(next).isNotDone());
    child.open();
    resultOf(next);
  }

  @Test
  void sparesAreReusedAndEnd() throws Exception {
    Queue<Thread> made = new ConcurrentLinkedQueue<>();
    ThreadFactory counting =
        task -> {
          Thread thread = new Thread(task);
          made.add(thread);
          return thread;
        };
    ThreadPool pool = start(builder(2, 1_000).threadFactory(counting));
    assertThat(resultOf(pool.submit(() -> fibonacci(pool, 16)))).isEqualTo(987);
    assertThat(made).hasSizeLessThan(50);
    awaitIdle(pool);
    eventually(() -> assertThat(made).filteredOn(Thread::isAlive).hasSize(2));
  }

  private static int fibonacci(ThreadPool pool, int n) throws Exception {
    if (n < 2) {
      return n;
    }
    Future<Integer> first = pool.submit(() -> fibonacci(pool, n - 1));
    Future<Integer> second = pool.submit(() -> fibonacci(pool, n - 2));
    return first.get() + second.get();
  }

  @Test
  void keyedTaskJoinsALongChain() throws Exception {
    ThreadPool pool = start(2, 100);
    occupy(pool);
    Callable<Integer> parent =
        () -> {
          CompletableFuture<Integer> chain = pool.submitCompletable(() -> 0);
          for (int i = 0; i < 100_000; i++) {
            chain = chain.thenApplyAsync(n -> n + 1, pool);
          }
          return chain.join();
        };
    assertThat(resultOf(pool.forKey("key").submit(parent))).isEqualTo(100_000);
  }

  @Test
  void stageThatAnOutsiderBuiltGetsItsTasks() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool);
    CompletableFuture<CompletableFuture<Integer>> awaited = new CompletableFuture<>();
    Future<Integer> waiter = pool.submit(() -> awaited.get().get());
    pool.execute(note("outsider"));
    awaited.complete(
        pool.submitCompletable(() -> 1)
            .thenCombineAsync(pool.submitCompletable(() -> 2), Integer::sum, pool));
    assertThat(resultOf(waiter)).isEqualTo(3);
    assertThat(pool.stats().rescuedCount()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4})
  void workersThatFillTheirOwnPoolGoOn(int capacity) throws Exception {
    ThreadPool pool = start(builder(2, capacity).rejectionPolicy(RejectionPolicy.block(LONG)));
    CyclicBarrier both = new CyclicBarrier(2);
    Callable<Void> producer =
        () -> {
          both.await();
          upTo(50).forEach(i -> pool.execute(this::work));
          return null;
        };
    for (Future<Void> future : List.of(pool.submit(producer), pool.submit(producer))) {
      resultOf(future);
    }
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(102);
    assertThat(mostAtWork).hasValueLessThanOrEqualTo(2);
  }

  @Test
  void waitForRoomKeepsTheOrderOfAKey() throws Exception {
    ThreadPool pool = start(builder(2, 3).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool);
    resultOf(pool.submit(() -> upTo(50).forEach(i -> pool.forKey("key").execute(note(i)))));
    drain(pool);
    assertThat(ran).containsExactlyElementsOf(upTo(50));
  }

  @Test
  void shutdownNowAndListenersSeeAChildAsItWasGiven() throws Exception {
    Queue<Runnable> seen = new ConcurrentLinkedQueue<>();
    PoolListener listener =
        new PoolListener() {
          @Override
          public void beforeExecute(Thread thread, Runnable task) {
            seen.add(task);
          }
        };
    ThreadPool pool = start(builder(1, 10).listener(listener));
    Gate first = gate();
    Runnable second = note("second");
    pool.execute(() -> List.of(first, second).forEach(pool::execute));
    first.awaitArrival();
    assertThat(seen).contains(first);
    assertThat(pool.shutdownNow()).containsExactly(second);
  }

  @Test
  void longRunningParentKeepsNoFinishedChild() throws Exception {
    ThreadPool pool = start(2, 10);
    CompletableFuture<WeakReference<Future<?>>> child = new CompletableFuture<>();
    Gate stays = gate();
    pool.execute(
        () -> {
          child.complete(new WeakReference<>(pool.submit(NOTHING)));
          stays.run();
        });
    awaitCollected(resultOf(child));
  }

  @Test
  void waitForAFutureLetsAPlainChildInOnlyAsALastResort() throws Exception {
    ThreadPool pool = start(2, 100);
    CompletableFuture<Void> remote = new CompletableFuture<>();
    CompletableFuture<Long> followUpStarted = new CompletableFuture<>();
    long start = System.nanoTime();
    NestedWaitTest.onBothThreads(
        pool,
        () -> {
          pool.execute(() -> followUpStarted.complete(System.nanoTime()));
          return remote.get();
        });
    assertThat(resultOf(followUpStarted) - start).isGreaterThanOrEqualTo(SECONDS.toNanos(1));
  }

  @Test
  void submitterThatHoldsItsChildsLockGoesOn() throws Exception {
    ThreadPool pool = start(builder(2, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool);
    Semaphore lock = new Semaphore(0);
    resultOf(
        pool.submit(
            () -> {
              pool.execute(lock::acquireUninterruptibly);
              lock.release();
            }));
    assertThat(pool.stats().rescuedCount()).isOne();
  }

  @Test
  void callerThatCouldNotLendTriesAgainWhenItsPlaceIsBack() throws Exception {
    ThreadPool pool = start(builder(2, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool);
    Gate first = gate();
    CompletableFuture<Thread> submitter = new CompletableFuture<>();
    Future<?> parent =
        pool.submit(
            () -> {
              pool.execute(first);
              submitter.complete(Thread.currentThread());
              pool.execute(note("second"));
            });
    awaitParked(resultOf(submitter));
    first.open();
    resultOf(parent);
    eventually(() -> assertThat(ran).containsExactly("second"));
  }

  @Test
  void childLeftByATimedWaitDoesNotStopTheNextWait() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool);
    CountDownLatch secondRan = new CountDownLatch(1);
    Callable<Boolean> parent =
        () -> {
          Future<Boolean> first = pool.submit(() -> secondRan.await(1, HOURS));
          assertThatThrownBy(() -> first.get(SHORT.toNanos(), NANOSECONDS))
              .isInstanceOf(TimeoutException.class);
          pool.submit(secondRan::countDown).get();
          return first.get();
        };
    assertThat(resultOf(pool.submit(parent))).isTrue();
  }

  @Test
  void stageThatWasAwaitedKeepsNoEarlierResult() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool);
    CompletableFuture<WeakReference<Object>> earlier = new CompletableFuture<>();
    Callable<Object> child =
        () -> {
          Object large = new Object();
          earlier.complete(new WeakReference<>(large));
          return large;
        };
    Future<Future<Integer>> parent =
        pool.submit(
            () -> {
              CompletableFuture<Integer> last = pool.submitCompletable(child).thenApply(large -> 1);
              last.join();
              return last;
            });
    Future<Integer> kept = resultOf(parent);
    awaitCollected(resultOf(earlier));
    assertThat(kept).isDone();
  }

  @Test
  void futureThatAPlainChildCompletesEndsToo() {
    ThreadPool pool = start(2, 100);
    Executor wrapping =
        task ->
            pool.execute(
                () -> {
                  ran.add("wrapper");
                  task.run();
                });
    assertThat(
            NestedWaitTest.onBothThreads(
                pool,
                () -> pool.submitCompletable(() -> 1).thenApplyAsync(n -> n + 1, wrapping).join()))
        .map(PoolFixture::resultOf)
        .containsExactly(2, 2);
  }

  @Test
  void deepWaitIsNotRefusedWhileAnotherThreadIsAtWork() throws Exception {
    ThreadPool pool = start(2, 10);
    CompletableFuture<Void> mayEnd = new CompletableFuture<>();
    pool.execute(
        () -> {
          while (!mayEnd.isDone()) {
            LockSupport.parkNanos(1_000_000);
          }
        });
    Future<?> deep = pool.submit(() -> Idiom.GET.nest(pool, 260, NOTHING));
    eventually(() -> assertThat(pool.stats().rescuedCount()).isEqualTo(256));
    consistently(() -> assertThat(deep).isNotDone());
    mayEnd.complete(null);
    resultOf(deep);
  }
}
