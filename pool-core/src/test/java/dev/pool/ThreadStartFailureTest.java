package dev.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A pool that cannot get a thread leaves no task hanging, and recovers. */
@ParameterizedClass
@EnumSource
class ThreadStartFailureTest extends PoolFixture {
  enum Fault {
    FACTORY_RETURNS_NULL,
    FACTORY_THROWS,
    START_THROWS
  }

  private final Fault fault;
  private volatile boolean broken = true;

  ThreadStartFailureTest(Fault fault) {
    this.fault = fault;
  }

  private Thread newThread(Runnable worker) {
    if (!broken) {
      return new Thread(worker);
    }
    return switch (fault) {
      case FACTORY_RETURNS_NULL -> null;
      case FACTORY_THROWS -> throw boom;
      case START_THROWS ->
          new Thread(worker) {
            @Override
            public synchronized void start() {
              throw new OutOfMemoryError("unable to create native thread");
            }
          };
    };
  }

  private PoolBuilder unreliable(int threads, int capacity) {
    return builder(threads, capacity).threadFactory(this::newThread);
  }

  private static void assertRefusedOrEnded(Supplier<Future<?>> submission) {
    assertThatThrownBy(() -> resultOf(submission.get()))
        .isInstanceOfAny(
            RejectedExecutionException.class,
            CancellationException.class,
            ExecutionException.class);
  }

  @ParameterizedTest
  @CsvSource({"1, 10", "0, 10", "1, 0"})
  void taskIsRefusedOrItsFutureEndsAndThePoolRecovers(int core, int capacity) throws Exception {
    ThreadPool pool = start(unreliable(core, capacity));

    assertRefusedOrEnded(() -> pool.submit(note("lost")));

    assertThat(pool.stats().poolSize()).isZero();
    assertThat(pool.stats().queueSize()).isZero();
    assertThat(pool.stats().rejectedCount() + pool.stats().droppedCount(DropReason.NO_THREAD))
        .isEqualTo(1);
    broken = false;
    resultOf(pool.submit(note("recovered")));
    assertThat(ran).containsExactly("recovered");
  }

  @Test
  void keyIsFreeAfterItsTaskFoundNoThread() throws Exception {
    ThreadPool pool = start(unreliable(1, 10));
    assertRefusedOrEnded(() -> pool.forKey("key").submit(NOTHING));
    broken = false;
    assertThat(resultOf(pool.forKey("key").submit(() -> 1))).isEqualTo(1);
  }

  @Test
  void taskWaitsForTheThreadThatExists() throws Exception {
    ThreadPool pool = start(unreliable(4, 10));
    broken = false;
    occupy(pool);
    broken = true;

    pool.execute(note("queued"));

    assertThat(pool.stats().poolSize()).isEqualTo(1);
    drain(pool);
    assertThat(ran).containsExactly("queued");
    assertThat(pool.stats().largestPoolSize()).isEqualTo(1);
  }

  @Test
  void failedPrestartLeavesAWorkingPool() throws Exception {
    ThreadPool pool = start(unreliable(2, 10).prestart(true));
    assertThat(pool.stats().poolSize()).isZero();
    broken = false;
    assertThat(resultOf(pool.submit(() -> 1))).isEqualTo(1);
  }

  @Test
  void dueTimerThatFindsNoThreadEnds() throws Exception {
    ScheduledThreadPool pool = track(unreliable(1, 10).buildScheduled());
    assertRefusedOrEnded(() -> pool.schedule(NOTHING, 1, MILLISECONDS));
    drain(pool);
  }

  @Test
  void taskBehindABusyThreadGetsItsOwnOnceThatCanStart() throws Exception {
    ThreadPool pool = start(unreliable(2, 10).stallAfter(SHORT));
    broken = false;
    occupy(pool);
    broken = true;
    Future<Integer> waiting = pool.submit(() -> 1);
    broken = false;
    assertThat(resultOf(waiting)).isEqualTo(1);
  }

  @Test
  void factoryThatThrowsIsNotLoggedAsATask() {
    ThreadFactory throwing =
        task -> {
          throw boom;
        };
    assertRefused(() -> start(ThreadPool.builder(name).threadFactory(throwing)).execute(NOTHING));
    assertThat(log.lines()).containsOnly("Pool '" + name + "' could not start a thread.");
  }
}
