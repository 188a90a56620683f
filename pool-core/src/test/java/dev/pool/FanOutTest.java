package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code map} and {@code forEach} when no task fails. */
class FanOutTest extends FanOutFixture {
  @ParameterizedTest
  @EnumSource
  void mapRunsOneTaskForEachItemAndKeepsTheOrder(Variant variant) {
    ThreadPool pool = start(variant.configure(builder(4, 100)));
    PoolView view = (PoolView) variant.executor(pool);

    assertThat(view.map(upTo(5_000), item -> item)).isEqualTo(upTo(5_000));

    assertThat(pool.stats().completedCount()).isEqualTo(5_000);
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void schedulersAndUsersQueuesFanOutToo() {
    for (ThreadPool pool :
        List.of(
            startScheduler(2, 3),
            start(builder().coreSize(2).queue(new ArrayBlockingQueue<>(3))),
            start(builder().coreSize(2).queue(new SynchronousQueue<>())))) {
      assertThat(pool.map(upTo(300), item -> item)).isEqualTo(upTo(300));
    }
  }

  @Test
  void slowFirstItemHoldsUpNeitherTheOthersNorItsPlaceInTheResult() {
    CountDownLatch others = new CountDownLatch(9_999);
    List<Integer> results =
        start(2, 100)
            .map(
                upTo(10_000),
                item -> {
                  if (item == 0) {
                    others.await();
                  }
                  others.countDown();
                  return item;
                });
    assertThat(results).isEqualTo(upTo(10_000));
  }

  @Test
  void inputAndResultsMayBeEmptyOrHoldNull() {
    ThreadPool pool = start(2, 10);
    assertThat(pool.map(List.of(), item -> item)).isEmpty();
    assertThat(pool.map(Arrays.asList(null, "a", null), item -> item))
        .containsExactly(null, "a", null);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 17, 1_024, 1_025, 5_000})
  void resultsCanBeSortedAndSerialized(int size) throws Exception {
    List<Integer> results = start(2, 10_000).map(upTo(size), item -> size - 1 - item);

    results.sort(null);

    assertThat(results).isEqualTo(upTo(size));
    assertThatThrownBy(() -> results.get(size)).isInstanceOf(IndexOutOfBoundsException.class);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(results);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(upTo(size));
  }

  @Test
  void wrongArgumentsAreRefusedBeforeAnythingRuns() {
    ThreadPool pool = start(2, 10);
    assertThatNullPointerException().isThrownBy(() -> pool.map(null, item -> item));
    assertThatNullPointerException().isThrownBy(() -> pool.map(List.of(), null));
    assertThatNullPointerException().isThrownBy(() -> pool.forEach(List.of(), null));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.forEach(upTo(1), 0, ran::add))
        .withMessageContaining("limit");
    assertThatIllegalArgumentException().isThrownBy(() -> pool.group(-1));
    assertThat(ran).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"3, 3, 3", "50, 4, 50", "5000, 4, 1024", "2147483647, 4, 1024"})
  void inputIsReadNoFurtherThanTheLimitOr1024Items(int limit, int running, int ahead) {
    ThreadPool pool = start(4, 100_000);
    Gate gate = gate();
    blockedIn(() -> pool.map(endless(), limit, item -> gate.pass()));

    gate.awaitArrivals(running);
    eventually(() -> assertThat(read).hasValue(ahead));
    consistently(
        () -> assertThat(List.of(read.get(), gate.arrivals())).containsExactly(ahead, running));
  }

  @Test
  void limitHoldsThroughoutAndEachEndLetsTheNextItemStart() {
    ThreadPool pool = start(8, 100);
    AtomicInteger running = new AtomicInteger();
    CountDownLatch last = new CountDownLatch(1);
    List<Integer> seen =
        pool.map(
            upTo(3_000),
            3,
            item -> {
              int beside = running.incrementAndGet();
              if (item < 2) {
                last.await();
              } else if (item == 2_999) {
                last.countDown();
              }
              running.decrementAndGet();
              return beside;
            });
    assertThat(seen).allMatch(beside -> beside <= 3);
  }

  @Test
  void poolWithMoreThreadsThanTheReadAheadUsesThemAll() {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
    ThreadPool pool = start(builder().virtualThreads(true).maxSize(3_000));
    CountDownLatch all = new CountDownLatch(3_000);
    pool.forEach(
        upTo(3_000),
        item -> {
          all.countDown();
          all.await();
        });
    assertThat(pool.stats().completedCount()).isEqualTo(3_000);
  }

  @ParameterizedTest
  @MethodSource("policies")
  void fullPoolSlowsTheCallDownWhateverItsPolicy(RejectionPolicy policy) throws Exception {
    ThreadPool pool = start(builder(2, 1).rejectionPolicy(policy));
    Gate gate = gate();
    Caller<List<String>> caller =
        blockedIn(
            () -> pool.map(upTo(200), item -> gate.pass() + Thread.currentThread().getName()));
    gate.awaitArrivals(2);

    gate.open();

    assertThat(caller.result()).hasSize(200).allMatch(result -> result.contains(name));
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void blockTimeoutDoesNotApplyWhileATaskOfTheCallIsUnderWay() throws Exception {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.block(SHORT)));
    Gate gate = gate();
    Caller<List<String>> caller = blockedIn(() -> pool.map(upTo(2), item -> gate.pass()));

    consistently(() -> assertThat(caller.hasReturned()).isFalse());
    gate.open();

    assertThat(caller.result()).hasSize(2);
  }

  @Test
  void poolThatOthersKeepFullRefusesAfterTheBlockTimeout() {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.block(SHORT)));
    occupy(pool);

    assertThatThrownBy(() -> pool.forEach(upTo(2), ran::add))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContainingAll(name, "block-timeout");

    assertThat(ran).isEmpty();
    assertThat(pool.stats().rejectedCount()).isEqualTo(1);
  }

  @Test
  void callWaitsForRoomThatOthersMakeThoughThePolicyIsAbort() throws Exception {
    ThreadPool pool = start(1, 0);
    Gate other = occupy(pool);
    Caller<List<Integer>> caller = blockedIn(() -> pool.map(upTo(3), item -> item));

    other.open();

    assertThat(caller.result()).isEqualTo(upTo(3));
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 3"})
  void roomThatOthersMakeIsUsedWhileTheCallsOwnTasksGoOn(int capacity, int others)
      throws Exception {
    ThreadPool pool = start(others + 1, capacity);
    Gate other = occupy(pool, others);
    Gate own = gate();
    Caller<List<String>> caller = blockedIn(() -> pool.map(upTo(others + 1), item -> own.pass()));
    own.awaitArrival();

    other.open();

    own.awaitArrivals(others + 1);
    own.open();
    assertThat(caller.result()).hasSize(others + 1);
  }

  @Test
  void keyedViewRunsItsItemsInOrder() {
    start(4, 5).forKey("key").forEach(upTo(2_000), ran::add);
    assertThat(ran).containsExactlyElementsOf(upTo(2_000));
  }

  @Test
  void itemsHaveTheirViewsPriority() throws Exception {
    ThreadPool pool = start(builder(1, 10).queueOrder(QueueOrder.PRIORITY));
    Gate gate = occupy(pool);
    pool.execute(note("plain"));
    blockedIn(() -> pool.withPriority(5).map(upTo(2), ran::add));

    gate.open();

    eventually(() -> assertThat(ran).containsExactly(0, 1, "plain"));
  }

  @Test
  void eachItemGetsTheCallersContextAndTheDecorator() {
    ThreadLocal<String> user = new ThreadLocal<>();
    AtomicInteger decorated = new AtomicInteger();
    PoolBuilder builder =
        builder(2, 1)
            .context(
                () -> {
                  String captured = user.get();
                  return () -> {
                    user.set(captured);
                    return user::remove;
                  };
                })
            .decorator(
                task -> {
                  decorated.incrementAndGet();
                  return task;
                });
    user.set("ada");

    assertThat(start(builder).map(upTo(100), item -> user.get())).containsOnly("ada");

    assertThat(decorated).hasValue(100);
  }

  @ParameterizedTest
  @CsvSource({"2, 1000, 100", "2, 1000, 2", "4, 1000, 1", "2, 0, 100", "2, 1, 100", "3, 5, 2"})
  void callsNestOnTheirOwnPool(int threads, int capacity, int limit) {
    assertThat(leaves(start(threads, capacity), limit, 4)).isEqualTo(4 * 4 * 4 * 4);
  }

  private static int leaves(ThreadPool pool, int limit, int depth) {
    return depth == 0
        ? 1
        : pool.map(upTo(4), limit, item -> leaves(pool, limit, depth - 1)).stream()
            .reduce(0, Integer::sum);
  }

  @ParameterizedTest
  @CsvSource({"1", "100"})
  void callOnThePoolsOnlyThreadFailsInsteadOfHanging(int capacity) {
    ThreadPool pool = start(1, capacity);
    Future<?> parent = pool.submit(() -> pool.forEach(upTo(5), ran::add));

    assertThat(failureOf(parent))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("only thread");
    assertThat(ran).isEmpty();
    assertThat(pool.stats().queueSize()).isZero();
  }

  @Test
  void callBehindItsOwnKeyFailsInsteadOfHanging() {
    PoolView keyed = start(4, 100).forKey("key");
    Future<?> parent = keyed.submit(() -> keyed.forEach(upTo(5), ran::add));

    assertThat(failureOf(parent))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("behind the key");
    assertThat(ran).isEmpty();
  }

  @Test
  void usersOwnViewNeedNotImplementFanOut() {
    PoolView own =
        (PoolView)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PoolView.class},
                InvocationHandler::invokeDefault);

    assertThat(
            List.of(
                catchThrowable(() -> own.map(upTo(1), item -> item)),
                catchThrowable(() -> own.forEach(upTo(1), item -> {})),
                catchThrowable(own::group)))
        .hasOnlyElementsOfType(UnsupportedOperationException.class);
  }
}
