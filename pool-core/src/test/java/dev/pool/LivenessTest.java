package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** While a thread is free, no task waits and none is refused. */
class LivenessTest extends PoolFixture {
  @Test
  void callersThatOverflowTheirStacksLeaveNoLockHeld() throws Exception {
    ThreadPool pool = start(builder(1, -1));
    occupy(pool);
    for (int padding = 0; padding < 300; padding++) {
      int frames = padding;
      Thread caller = new Thread(null, () -> overflowAfter(frames, pool), "deep", 200_000);
      caller.setDaemon(true);
      caller.start();
      caller.join();
      assertThat(inBackground(pool::stats).result().poolSize()).isOne();
    }
    pool.shutdownNow();
  }

  private static void overflowAfter(int frames, ThreadPool pool) {
    try {
      recurse(frames, pool);
    } catch (StackOverflowError expected) {
      // It comes at another step of the pool's for each number of frames.
    }
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void recurse(int framesBeforeTheFirstCall, ThreadPool pool) {
    if (framesBeforeTheFirstCall <= 0) {
      pool.submit(NOTHING).cancel(false);
    }
    recurse(framesBeforeTheFirstCall - 1, pool);
  }

  private static final Duration INSTANT = Duration.ofNanos(2_000);

  @ParameterizedTest
  @EnumSource
  void taskRunsWhileTheLastThreadRetires(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(0, 10)).keepAlive(INSTANT));
    for (int i : upTo(200)) {
      assertThat(resultOf(variant.submit(pool, () -> i))).isEqualTo(i);
    }
  }

  @Test
  void handOffToARetiringThreadIsNeitherLostNorRefused() throws Exception {
    ThreadPool pool = start(builder(1, 0).allowCoreThreadTimeout(true).keepAlive(INSTANT));
    for (int i : upTo(300)) {
      assertThat(resultOf(pool.submit(() -> i))).isEqualTo(i);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "6, 100, QUEUE_FIRST",
    "0, 0, QUEUE_FIRST",
    "0, 100, THREADS_FIRST",
    "2, -1, THREADS_FIRST"
  })
  void asManyTasksAsThreadsMeetAtABarrier(int core, int capacity, Growth growth) throws Exception {
    ThreadPool pool = start(builder(core, capacity).maxSize(6).growth(growth));
    CyclicBarrier barrier = new CyclicBarrier(6);
    for (int round = 0; round < 50; round++) {
      List<? extends Future<Integer>> parties =
          upTo(6).stream().map(i -> pool.submit(() -> barrier.await())).toList();
      Set<Integer> places = new HashSet<>();
      for (Future<Integer> party : parties) {
        places.add(resultOf(party));
      }
      assertThat(places).hasSize(6);
    }
  }

  @ParameterizedTest
  @EnumSource
  void batchOfTasksMeetsAtABarrier(Growth growth) throws Exception {
    ThreadPool pool = start(builder(6, 100).growth(growth));
    CyclicBarrier barrier = new CyclicBarrier(6);
    List<Callable<Integer>> parties = Collections.nCopies(6, barrier::await);
    for (int round = 0; round < 50; round++) {
      assertThat(pool.invokeAll(parties, PATIENCE.toSeconds(), SECONDS))
          .noneMatch(Future::isCancelled);
    }
  }

  @Test
  void taskSubmittedByABlockedWorkerStartsOnAnother() {
    ThreadPool pool = start(builder(2, 10).prestart(true));
    Gate gate = gate();
    pool.execute(
        () -> {
          pool.execute(gate);
          gate.run();
        });
    gate.awaitArrivals(2);
  }

  @ParameterizedTest
  @EnumSource
  void threadIsFreeOnceItsResultIsVisible(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 0)));
    for (int i = 0; i < (variant == Variant.PLAIN ? 2_000 : 300); i++) {
      resultOf(variant.submit(pool, () -> 1));
      resultOf(variant.submitCompletable(pool, () -> 1));
    }
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void threadIsFreeOnceItsFailureIsVisible() {
    ThreadPool pool = start(1, 0);
    for (int i = 0; i < 300; i++) {
      assertThat(failureOf(pool.submit(this::explode))).isSameAs(boom);
      assertThat(failureOf(pool.submitCompletable(this::explode))).isSameAs(boom);
    }
  }

  @Test
  void threadsAreFreeOnceTheirBatchHasReturned() throws Exception {
    ThreadPool pool = start(3, 0);
    for (int i = 0; i < 300; i++) {
      pool.invokeAll(Collections.nCopies(3, () -> 1));
      pool.invokeAny(List.of(() -> 1));
    }
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "2, 1", "1, 2"})
  void asManyCallersAsPlacesAreNeverRefused(int threads, int capacity) throws Exception {
    ThreadPool pool = start(threads, capacity);
    Callable<Object> roundTrips =
        () -> {
          for (int i = 0; i < 1_000; i++) {
            resultOf(pool.submit(NOTHING));
          }
          return null;
        };
    for (Caller<Object> caller : upTo(3).stream().map(i -> inBackground(roundTrips)).toList()) {
      caller.result();
    }
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @Test
  void threadThatRunsADependentStageIsNotFree() {
    ThreadPool pool = start(1, 0);
    Gate body = gate();
    Gate dependent = gate();
    pool.submitCompletable(body::pass).thenRun(dependent);
    body.open();
    dependent.awaitArrival();

    assertRefused(() -> pool.execute(NOTHING));
  }

  @Test
  void threadThatRunsDoneIsNotFree() {
    ThreadPool pool = start(1, 0);
    Gate inDone = gate();
    pool.execute(
        new PoolFutureTask<Integer>(() -> 1) {
          @Override
          protected void done() {
            inDone.run();
          }
        });
    inDone.awaitArrival();

    assertRefused(() -> pool.execute(NOTHING));
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "VIRTUAL")
  void idleWorkersStayParked(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 10)));
    Thread worker = resultOf(variant.submit(pool, Thread::currentThread));
    assertStaysParked(worker);
  }

  @Test
  void idleWorkerParksAgainAfterAStrayInterrupt() throws Exception {
    ThreadPool pool = start(1, 10);
    Thread worker = resultOf(pool.submit(Thread::currentThread));
    awaitParked(worker);

    worker.interrupt();

    assertStaysParked(worker);
    assertThat(resultOf(pool.submit(Thread::interrupted))).isFalse();
  }

  @Test
  void coreWorkerWithNoKeepAliveStaysParked() throws Exception {
    ThreadPool pool = start(builder(1, 10).keepAlive(Duration.ZERO));
    assertStaysParked(resultOf(pool.submit(Thread::currentThread)));
  }

  @Test
  void schedulerWorkerStaysParkedBeforeADistantTimer() throws Exception {
    ScheduledThreadPool pool = startScheduler(1, 10);
    pool.schedule(NOTHING, 1, HOURS);
    assertStaysParked(resultOf(pool.submit(Thread::currentThread)));
  }

  /** A thread that spins or polls never has the same CPU time for long. */
  private static void assertStaysParked(Thread worker) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    AtomicLong cpuTime = new AtomicLong();
    awaitParked(worker);
    consistently(
        () -> {
          long now = threads.getThreadCpuTime(worker.getId());
          assertThat(cpuTime.getAndSet(now)).isPositive().isEqualTo(now);
        });
  }
}
