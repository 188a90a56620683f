package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The listener's four hooks. */
class ListenerTest extends PoolFixture {
  /** Notes each call, and then throws from the hook that it is told to. */
  private final class Recorder implements PoolListener {
    private final String throwingHook;

    Recorder(String throwingHook) {
      this.throwingHook = throwingHook;
    }

    @Override
    public void beforeExecute(Thread thread, Runnable task) {
      hear("before");
      tasks.add(task);
      threads.addAll(List.of(thread, Thread.currentThread()));
    }

    @Override
    public void afterExecute(Runnable task, Throwable failure) {
      outcomes.add(failure);
      tasks.add(task);
      hear("after");
    }

    @Override
    public void onShutdown() {
      hear("shutdown");
    }

    @Override
    public void terminated() {
      hear("terminated");
    }

    private void hear(String hook) {
      ran.add(hook);
      if (hook.equals(throwingHook)) {
        throw boom;
      }
    }
  }

  private final List<Object> tasks = new CopyOnWriteArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private final List<Throwable> outcomes = new CopyOnWriteArrayList<>();
  private final PoolBuilder recorded = builder(1, 10).listener(new Recorder("none"));

  @Test
  void hooksComeInOrderAndTheLastTwoOnlyOnce() throws Exception {
    ThreadPool pool = start(recorded);
    pool.execute(note("task"));
    awaitIdle(pool);

    pool.shutdown();
    pool.shutdownNow();
    drain(pool);

    assertThat(ran).containsExactly("before", "task", "after", "shutdown", "terminated");
    assertThat(threads).map(Thread::getName).containsOnly(name + "-1");
  }

  @Test
  void shutdownIsHeardBeforeTerminationThoughTheListenerIsSlow() throws Exception {
    Gate slow = gate();
    PoolListener first =
        new PoolListener() {
          @Override
          public void onShutdown() {
            slow.run();
          }
        };
    ThreadPool pool =
        start(builder(1, 1).prestart(true).listener(first).listener(new Recorder("none")));
    inBackground(pool::shutdownNow);
    slow.awaitArrival();
    consistently(() -> assertThat(ran).isEmpty());

    drain(pool);

    assertThat(ran).containsExactly("shutdown", "terminated");
  }

  @ParameterizedTest
  @EnumSource
  void hooksSeeTheGivenTaskOrTheFutureAndItsFailure(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(recorded));
    Runnable failing = this::explode;

    variant.executor(pool).execute(NOTHING);
    variant.executor(pool).execute(failing);
    Future<String> future = variant.submit(pool, this::explode);
    variant.submitCompletable(pool, this::explode);
    drain(pool);

    assertThat(tasks).startsWith(NOTHING, NOTHING, failing, failing, future, future).hasSize(8);
    assertThat(outcomes).containsExactly(null, boom, boom, boom);
  }

  @ParameterizedTest
  @ValueSource(strings = {"before", "after", "shutdown", "terminated"})
  void throwingHookIsReportedAndChangesNothingElse(String hook) throws Exception {
    ThreadPool pool =
        start(builder(1, 10).listener(new Recorder(hook)).listener(new Recorder("none")));

    assertThat(resultOf(pool.submit(noting("task")))).isEqualTo("task");
    awaitIdle(pool);
    drain(pool);

    assertThat(ran)
        .containsExactly(
            "before",
            "before",
            "task",
            "after",
            "after",
            "shutdown",
            "shutdown",
            "terminated",
            "terminated");
    assertThat(failures).containsExactly(boom);
    assertThat(pool.stats().completedCount()).isEqualTo(1);
    assertThat(pool.stats().failedCount()).isZero();
  }

  @Test
  void tasksThatNoWorkerRunsAreNotHeard() throws Exception {
    ThreadPool pool =
        start(recorded.queueCapacity(1).rejectionPolicy(RejectionPolicy.callerRuns()));
    Gate busy = occupy(pool);
    Future<?> cancelled = pool.submit(NOTHING);
    pool.execute(NOTHING);
    cancelled.cancel(false);
    drain(pool);
    assertThat(tasks).containsExactly(busy, busy);
  }

  /** As for a virtual thread that seldom gets a carrier, each round of waiting takes long. */
  @Test
  void callerWaitsForASlowListenerByTheClockAndNotByRounds() {
    Gate listener = gate();
    PoolListener slow =
        new PoolListener() {
          @Override
          public void afterExecute(Runnable task, Throwable failure) {
            listener.run();
          }
        };
    AtomicInteger offers = new AtomicInteger();
    BlockingQueue<Runnable> slowToRefuse =
        new SynchronousQueue<>() {
          @Override
          public boolean offer(Runnable task) {
            offers.incrementAndGet();
            for (long start = System.nanoTime(); System.nanoTime() - start < 20_000_000; ) {
              Thread.onSpinWait();
            }
            return super.offer(task);
          }
        };
    ThreadPool pool = start(builder().maxSize(1).queue(slowToRefuse).listener(slow));
    pool.execute(NOTHING);
    listener.awaitArrival();

    assertRefused(() -> pool.execute(NOTHING));
    // A third of a second holds 17 such rounds. A first and a last try surround them.
    assertThat(offers.get()).isBetween(3, 21);
  }
}
