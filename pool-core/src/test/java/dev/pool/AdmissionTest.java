package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a new task goes: to a core thread, the queue, an extra thread or the policy. */
class AdmissionTest extends PoolFixture {
  @Test
  void taskGoesToCoreThreadThenQueueThenExtraThreadThenPolicy() {
    ThreadPool pool = start(builder(1, 1).maxSize(2).keepAlive(SHORT));
    Gate first = occupy(pool);
    Gate second = gate();
    pool.execute(second);
    assertThat(pool.stats().poolSize()).isEqualTo(1);
    assertThat(pool.stats().queueSize()).isEqualTo(1);

    Gate third = occupy(pool);
    assertRefused(() -> pool.execute(NOTHING));

    assertThat(first.awaitArrival().getName()).isEqualTo(name + "-1");
    assertThat(second.arrivals()).isZero();
    assertThat(third.awaitArrival().getName()).isEqualTo(name + "-2");
    List.of(first, second, third).forEach(Gate::open);
    second.awaitArrival();
    awaitPoolSize(pool, 1);
    assertThat(pool.stats().largestPoolSize()).isEqualTo(2);
  }

  @Test
  void noThreadStartsBeforeTheFirstTask() {
    assertThat(start(4, 4).stats().poolSize()).isZero();
  }

  @Test
  void threadsFirstGrowsToTheMaximumBeforeItQueues() {
    ThreadPool pool = start(builder(1, 1).maxSize(3).growth(Growth.THREADS_FIRST));
    occupy(pool, 3);
    assertThat(pool.stats().queueSize()).isZero();

    pool.execute(NOTHING);

    assertThat(pool.stats().queueSize()).isEqualTo(1);
    assertThat(pool.stats().poolSize()).isEqualTo(3);
    assertRefused(() -> pool.execute(NOTHING));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4})
  void threadsFirstPrefersAnIdleThreadToANewOne(int core) throws Exception {
    ThreadPool pool = start(builder(core, 10).maxSize(8).growth(Growth.THREADS_FIRST));
    for (int i = 0; i < 200; i++) {
      resultOf(pool.submit(NOTHING));
    }
    assertThat(pool.stats().largestPoolSize()).isBetween(1, Math.max(core, 1));
  }

  @Test
  void directHandOffNeverQueues() {
    ThreadPool pool = start(builder(0, 0).maxSize(2));
    occupy(pool, 2);

    assertRefused(() -> pool.execute(NOTHING));
    assertThat(pool.stats().queueSize()).isZero();
    assertThat(pool.stats().queueRemaining()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 1_023, 1_024, 1_025, 5_000})
  void queueHoldsExactlyItsCapacityAndKeepsTheOrder(int capacity) throws Exception {
    ThreadPool pool = start(1, capacity);
    for (int round = 0; round < 2; round++) {
      Gate busy = occupy(pool);
      upTo(capacity).forEach(i -> pool.execute(note(i)));
      assertRefused(() -> pool.execute(NOTHING));
      assertThat(pool.stats().queueSize()).isEqualTo(capacity);

      busy.open();
      awaitIdle(pool);
      assertThat(List.copyOf(ran)).isEqualTo(upTo(capacity));
      ran.clear();
    }
  }

  @ParameterizedTest
  @EnumSource
  void racingCallersFillTheQueueExactly(Variant variant) throws Exception {
    ThreadPool pool =
        start(variant.configure(builder(1, 1_500)).rejectionPolicy(RejectionPolicy.discard()));
    occupy(pool);
    Callable<Object> flood =
        Executors.callable(() -> upTo(500).forEach(i -> variant.executor(pool).execute(NOTHING)));

    for (Caller<Object> caller : upTo(4).stream().map(i -> inBackground(flood)).toList()) {
      caller.result();
    }

    assertThat(pool.stats().queueSize()).isEqualTo(1_500);
    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isEqualTo(500);
  }

  @Test
  void unboundedQueueTakesMoreThanTheDefaultCapacity() throws Exception {
    ThreadPool pool = start(1, -1);
    occupy(pool);
    upTo(30_000).forEach(i -> pool.execute(NOTHING));

    assertThat(pool.stats().queueSize()).isEqualTo(30_000);
    assertThat(pool.stats().queueRemaining()).isEqualTo(Integer.MAX_VALUE);
    drain(pool);
    assertThat(pool.stats().completedCount()).isEqualTo(30_001);
  }

  @Test
  void largestSizesWork() throws Exception {
    ThreadPool pool = start(builder(0, Integer.MAX_VALUE).maxSize(Integer.MAX_VALUE));
    assertThat(resultOf(pool.submit(() -> 1))).isEqualTo(1);
  }

  @Test
  void sameRunnableRunsOncePerSubmission() throws Exception {
    ThreadPool pool = start(1, 10);
    occupy(pool);
    Runnable task = note("again");
    upTo(3).forEach(i -> pool.execute(task));
    drain(pool);
    assertThat(ran).hasSize(3);
  }

  @Test
  void interruptedCallerMaySubmitAndStaysInterrupted() throws Exception {
    ThreadPool pool = start(builder(1, 10).rejectionPolicy(RejectionPolicy.block(LONG)));
    Thread.currentThread().interrupt();
    upTo(3).forEach(i -> pool.execute(note(i)));

    assertThat(Thread.interrupted()).isTrue();
    drain(pool);
    assertThat(ran).containsExactly(0, 1, 2);
  }

  @Test
  void singlePresetRunsTasksInOrder() throws Exception {
    ThreadPool pool = track(Pools.single(name));
    upTo(3_000).forEach(i -> pool.execute(note(i)));
    drain(pool);
    assertThat(List.copyOf(ran)).isEqualTo(upTo(3_000));
    assertThat(pool.stats().largestPoolSize()).isEqualTo(1);
  }

  @Test
  void fixedPresetHasItsThreadsAndABoundedQueue() {
    ThreadPool pool = track(Pools.fixed(name, 3));
    occupy(pool, 3);
    upTo(10_000).forEach(i -> pool.execute(NOTHING));
    assertRefused(() -> pool.execute(NOTHING));
    assertThat(pool.stats().poolSize()).isEqualTo(3);
  }

  @Test
  void cachedPresetStartsAThreadForEachBusyTask() {
    ThreadPool pool = track(Pools.cached(name));
    occupy(pool, 20);
    assertThat(pool.stats().poolSize()).isEqualTo(20);
    assertThat(pool.settings())
        .extracting(PoolSettings::coreSize, PoolSettings::maxSize, PoolSettings::queueCapacity)
        .containsExactly(0, 1_024, 0);
  }
}
