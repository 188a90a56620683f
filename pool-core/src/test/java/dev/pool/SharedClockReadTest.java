package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** When one reading of the clock ends a task and starts the next, and when it must not. */
class SharedClockReadTest extends PoolFixture {
  /** Each run's time, and a moment just after its end. */
  private record Run(long nanos, long heardAt) {}

  private final List<Run> runs = new CopyOnWriteArrayList<>();
  private volatile long detourEnded;

  private PoolBuilder timed() {
    return builder(1, 10).onRunTime(this::hear);
  }

  private void hear(long nanos) {
    runs.add(new Run(nanos, System.nanoTime()));
  }

  /** Takes time outside any timed task, once. */
  private void detour() {
    if (detourEnded == 0) {
      consistently(NOTHING::run);
      detourEnded = System.nanoTime();
    }
  }

  private void lastRunBeganAfterTheDetour(ThreadPool pool) throws InterruptedException {
    drain(pool);
    lastRunBeganAfterTheDetour();
  }

  private void lastRunBeganAfterTheDetour() {
    Run last = runs.get(runs.size() - 1);
    assertThat(detourEnded).isNotZero();
    assertThat(last.nanos()).isBetween(0L, last.heardAt() - detourEnded);
  }

  @Test
  void taskThatFollowsAtOnceIsTimedFromTheLastEnd() throws Exception {
    ThreadPool pool = start(timed().context(() -> () -> this::detour));
    runBehind(pool, occupy(pool));
    drain(pool);

    assertThat(runs).hasSize(2);
    assertThat(runs.get(1).nanos()).isGreaterThanOrEqualTo(detourEnded - runs.get(0).heardAt());
  }

  @Test
  void stageOfTheLastTaskDoesNotCount() throws Exception {
    ThreadPool pool = start(timed());
    Gate gate = occupy(pool);
    var unused = pool.submitCompletable(() -> 1).thenRun(this::detour);
    runBehind(pool, gate);
    lastRunBeganAfterTheDetour(pool);
  }

  @Test
  void handlerOfTheLastFailureDoesNotCount() throws Exception {
    ThreadPool pool = start(timed().uncaughtExceptionHandler((thread, failure) -> detour()));
    Gate gate = occupy(pool);
    pool.execute(this::explode);
    runBehind(pool, gate);
    lastRunBeganAfterTheDetour(pool);
  }

  @Test
  void listenerDoesNotCount() throws Exception {
    PoolListener slow =
        new PoolListener() {
          @Override
          public void afterExecute(Runnable task, Throwable failure) {
            detour();
          }
        };
    ThreadPool pool = start(timed().listener(slow));
    runBehind(pool, occupy(pool));
    lastRunBeganAfterTheDetour(pool);
  }

  @Test
  void untimedTaskDoesNotCount() throws Exception {
    ThreadPool pool = start(timed());
    Gate gate = occupy(pool);
    pool.reconfigure(live -> live.onRunTime(null));
    pool.execute(this::detour);
    pool.reconfigure(live -> live.onRunTime(this::hear));
    runBehind(pool, gate);
    lastRunBeganAfterTheDetour(pool);
  }

  @Test
  void idleTimeDoesNotCount() throws Exception {
    ThreadPool pool = start(timed());
    resultOf(pool.submit(NOTHING));
    detour();
    pool.execute(NOTHING);
    lastRunBeganAfterTheDetour(pool);
  }

  @Test
  void waitForALentPlaceDoesNotCount() throws Exception {
    ThreadPool pool = start(timed().coreSize(2));
    occupy(pool);
    Gate child = gate();
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    Future<?> parent =
        pool.submit(
            () -> {
              worker.complete(Thread.currentThread());
              assertThatThrownBy(pool.submit(child)::get).isInstanceOf(InterruptedException.class);
            });
    child.awaitArrival();
    Future<?> next = pool.submit(NOTHING);
    resultOf(worker).interrupt();
    resultOf(parent);
    awaitParked(resultOf(worker));
    detour();
    child.open();

    resultOf(next);
    lastRunBeganAfterTheDetour();
  }

  @Test
  void taskThatCameAfterTheLastEndHasNoNegativeWait() throws Exception {
    List<Long> waits = new CopyOnWriteArrayList<>();
    Gate leaving = gate();
    ThreadPool pool = start(timed().onWaitTime(waits::add).context(() -> () -> leaving::run));
    pool.execute(NOTHING);
    leaving.awaitArrivals(1);
    runBehind(pool, leaving);
    drain(pool);

    assertThat(waits).hasSize(2).allMatch(nanos -> nanos >= 0);
  }

  /** Waits for the task, since the workers of a pool that is shut down search for each one. */
  private void runBehind(ThreadPool pool, Gate gate) throws Exception {
    Future<?> task = pool.submit(NOTHING);
    gate.open();
    resultOf(task);
  }
}
