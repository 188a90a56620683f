package dev.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that wait for tasks of their own pool. */
class NestedWaitTest extends PoolFixture {
  private static final ThreadLocal<String> TRANSACTION = new InheritableThreadLocal<>();

  /** The ways in which a parent waits for a child. */
  enum Wait {
    GET,
    COMPLETABLE_GET,
    JOIN,
    DERIVED_STAGE,
    COMPOSED_STAGE,
    INVOKE_ALL,
    INVOKE_ANY;

    <T> T forChild(ThreadPool pool, Callable<T> child) throws Exception {
      return switch (this) {
        case GET -> pool.submit(child).get();
        case COMPLETABLE_GET -> pool.submitCompletable(child).get();
        case JOIN -> pool.submitCompletable(child).join();
        case DERIVED_STAGE ->
            pool.submitCompletable(child).thenApply(x -> x).thenApply(x -> x).get();
        case COMPOSED_STAGE ->
            pool.submitCompletable(() -> 1).thenCompose(x -> pool.submitCompletable(child)).join();
        case INVOKE_ALL -> pool.invokeAll(List.of(child, child)).get(0).get();
        case INVOKE_ANY -> pool.invokeAny(List.of(child, child));
      };
    }
  }

  /** Runs the body on both threads of a pool of two at once. */
  static <T> List<Future<T>> onBothThreads(ThreadPool pool, Callable<T> body) {
    CyclicBarrier both = new CyclicBarrier(2);
    Callable<T> parent =
        () -> {
          both.await();
          return body.call();
        };
    return List.of(pool.submit(parent), pool.submit(parent));
  }

  @ParameterizedTest
  @EnumSource
  void parentsOnEveryThreadGetTheirChildrensResults(Wait wait) throws Exception {
    ThreadPool pool = start(2, 100);
    for (int round = 0; round < 20; round++) {
      assertThat(onBothThreads(pool, () -> wait.forChild(pool, () -> 1)))
          .map(PoolFixture::resultOf)
          .containsExactly(1, 1);
    }
    assertThat(pool.stats().rescuedCount()).isPositive();
    assertThat(pool.stats().largestPoolSize()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void childDoesNotSeeItsParentsThreadLocals(Wait wait) {
    ThreadPool pool = start(2, 100);
    Callable<String> parent =
        () -> {
          TRANSACTION.set("parent's");
          try {
            return wait.forChild(pool, TRANSACTION::get);
          } finally {
            TRANSACTION.remove();
          }
        };
    assertThat(onBothThreads(pool, parent)).map(PoolFixture::resultOf).containsOnlyNulls();
  }

  @ParameterizedTest
  @EnumSource
  void rescueWorksWithEveryFeature(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(2, 100)));
    assertThat(onBothThreads(pool, () -> variant.submit(pool, () -> 1).get()))
        .map(PoolFixture::resultOf)
        .containsExactly(1, 1);
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(4);
  }

  @Test
  void stageThatRunsOnThePoolIsRescuedToo() {
    ThreadPool pool = start(2, 100);
    assertThat(
            onBothThreads(
                pool,
                () -> pool.submitCompletable(() -> 1).thenApplyAsync(n -> n + 1, pool).join()))
        .map(PoolFixture::resultOf)
        .containsExactly(2, 2);
  }

  @Test
  void stageOfTwoChildrenIsRescued() {
    ThreadPool pool = start(2, 100);
    Callable<Integer> parent =
        () ->
            pool.submitCompletable(() -> 1)
                .thenCombine(pool.submitCompletable(() -> 2), Integer::sum)
                .join();
    assertThat(onBothThreads(pool, parent)).map(PoolFixture::resultOf).containsExactly(3, 3);
  }

  @Test
  void recursionFarDeeperThanThePoolFinishes() throws Exception {
    ThreadPool pool = start(2, 1_000);
    assertThat(resultOf(pool.submit(() -> fibonacci(pool, 10)))).isEqualTo(55);
    assertThat(resultOf(pool.submit(() -> depth(pool, 100)))).isEqualTo(100);
  }

  private static int fibonacci(ThreadPool pool, int n) throws Exception {
    if (n < 2) {
      return n;
    }
    Future<Integer> first = pool.submit(() -> fibonacci(pool, n - 1));
    Future<Integer> second = pool.submit(() -> fibonacci(pool, n - 2));
    return first.get() + second.get();
  }

  private static int depth(ThreadPool pool, int levels) throws Exception {
    return levels == 0 ? 0 : 1 + pool.submit(() -> depth(pool, levels - 1)).get();
  }

  @Test
  void manyWaitingParentsNeedFewSpares() {
    ThreadPool pool = start(2, 1_000);
    Gate busy = occupy(pool, 2);
    List<? extends Future<Integer>> parents =
        upTo(300).stream().map(i -> pool.submit(() -> depth(pool, 1))).toList();
    busy.open();
    assertThat(parents).map(PoolFixture::resultOf).containsOnly(1);
  }

  @Test
  void waitThatNeedsTooManySparesFails() throws Exception {
    ThreadPool pool = start(2, 1_000);
    assertThat(failureOf(pool.submit(() -> depth(pool, 300))))
        .rootCause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(name, "256");
    assertThat(resultOf(pool.submit(() -> depth(pool, 5)))).isEqualTo(5);
  }

  @Test
  void childRunsInItsParentsPlaceWhileOtherThreadsAreBusy() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool);
    assertThat(resultOf(pool.submit(() -> depth(pool, 1)))).isEqualTo(1);
    assertThat(pool.stats().rescuedCount()).isOne();
  }

  @Test
  void timedWaitOnAPoolOfOneThreadTimesOut() {
    ThreadPool pool = start(1, 10);
    assertThat(failureOf(pool.submit(() -> pool.submit(NOTHING).get(SHORT.toNanos(), NANOSECONDS))))
        .isInstanceOf(TimeoutException.class);
  }

  @Test
  void poolThatMayGrowDoesNotHangOnItsOneCoreThread() throws Exception {
    ThreadPool pool = start(builder(1, 10).maxSize(4));
    assertThat(resultOf(pool.submit(() -> depth(pool, 3)))).isEqualTo(3);
  }

  @Test
  void childIsRescuedAfterShutdown() throws Exception {
    ThreadPool pool = start(2, 10);
    Gate submitted = gate();
    List<Future<Integer>> parents =
        onBothThreads(
            pool,
            () -> {
              Future<Integer> child = pool.submit(() -> 1);
              submitted.run();
              return child.get();
            });
    submitted.awaitArrivals(2);
    pool.shutdown();

    drain(pool);

    assertThat(parents).map(PoolFixture::resultOf).containsExactly(1, 1);
  }

  @Test
  void shutdownNowInterruptsASpare() throws Exception {
    ThreadPool pool = start(2, 10);
    Gate child = gate();
    onBothThreads(pool, () -> pool.submitCompletable(child::pass).join());
    child.awaitArrival();

    pool.shutdownNow();

    awaitTerminated(pool);
    assertThat(child.wasInterrupted()).isTrue();
  }

  @Test
  void closeOnASpareDoesNotWaitForThatSpare() throws Exception {
    ThreadPool pool = start(2, 10);
    onBothThreads(pool, () -> pool.submit(pool::close).get());
    awaitTerminated(pool);
  }

  @Test
  void parentsMayWaitForTimers() {
    ScheduledThreadPool pool = startScheduler(2, 10);
    assertThat(onBothThreads(pool, () -> pool.schedule(() -> 1, 20, MILLISECONDS).get()))
        .map(PoolFixture::resultOf)
        .containsExactly(1, 1);
  }

  @ParameterizedTest
  @EnumSource
  void waitOnAPoolOfOneThreadFailsAtOnce(Wait wait) throws Exception {
    ThreadPool pool = start(1, 10);
    assertThat(failureOf(pool.submit(() -> wait.forChild(pool, () -> 1))))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(name);
    assertThat(resultOf(pool.submit(() -> 2))).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void waitForAChildBehindTheParentsKeyFailsAtOnce(boolean join) throws Exception {
    ThreadPool pool = start(4, 10);
    PoolView key = pool.forKey("key");

    Future<String> parent =
        key.submit(
            () ->
                join
                    ? key.submitCompletable(noting("child")).join()
                    : key.submit(noting("child")).get());

    assertThat(failureOf(parent))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(name, "key");
    drain(pool);
    assertThat(ran).containsExactly("child");
  }

  @Test
  void waitForAGrandchildBehindTheKeyDoesNotHang() {
    ThreadPool pool = start(2, 10);
    PoolView key = pool.forKey("key");
    Future<Integer> parent = key.submit(() -> pool.submit(() -> key.submit(() -> 1).get()).get());
    assertThatThrownBy(() -> resultOf(parent)).hasRootCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void rescueKeepsTheOrderOfTheChildsKey() {
    ThreadPool pool = start(2, 10);
    Callable<String> parent =
        () -> {
          String me = Thread.currentThread().getName();
          pool.forKey(me).execute(note(me + " first"));
          pool.forKey(me).submit(note(me + " second")).get();
          return me;
        };
    assertThat(onBothThreads(pool, parent))
        .map(PoolFixture::resultOf)
        .allSatisfy(me -> assertThat(ran).containsSubsequence(me + " first", me + " second"));
  }

  @Test
  void waitForAnotherPoolIsAnOrdinaryWait() throws Exception {
    ThreadPool other = start(1, 10);
    Gate busy = occupy(other);
    Future<Integer> parent = start(1, 10).submit(() -> depth(other, 1));
    consistently(() -> assertThat(parent).isNotDone());
    busy.open();
    assertThat(resultOf(parent)).isEqualTo(1);
  }

  @Test
  void waitThatATimeoutWillEndIsAllowedOnAPoolOfOneThread() throws Exception {
    ThreadPool pool = start(1, 10);
    Callable<Integer> parent =
        () ->
            pool.submitCompletable(() -> 1)
                .completeOnTimeout(7, SHORT.toNanos(), NANOSECONDS)
                .join();
    assertThat(resultOf(pool.submit(parent))).isEqualTo(7);
  }
}
