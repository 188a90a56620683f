package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a pool tells about itself. */
class StatsTest extends PoolFixture {
  @ParameterizedTest
  @EnumSource
  void countsFollowThePoolsWork(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(2, 5)));
    Gate busy = occupy(pool, 2);
    variant.executor(pool).execute(NOTHING);
    variant.executor(pool).execute(this::explode);
    PoolStats loaded = pool.stats();
    busy.open();
    awaitIdle(pool);

    assertThat(counts(loaded))
        .isEqualTo("2 threads, 2 active, 2 queued, 3 free, 0 completed, 0 failed");
    assertThat(counts(pool.stats()))
        .isEqualTo("2 threads, 0 active, 0 queued, 5 free, 4 completed, 1 failed");
    drain(pool);
    assertThat(counts(pool.stats()))
        .startsWith("0 threads, 0 active, 0 queued")
        .endsWith("4 completed, 1 failed");
    assertThat(pool.stats().largestPoolSize()).isEqualTo(2);
  }

  private static String counts(PoolStats stats) {
    return "%d threads, %d active, %d queued, %d free, %d completed, %d failed"
        .formatted(
            stats.poolSize(),
            stats.activeCount(),
            stats.queueSize(),
            stats.queueRemaining(),
            stats.completedCount(),
            stats.failedCount());
  }

  @Test
  void completedCountSurvivesRetiredThreadsAndNeverFalls() throws Exception {
    ThreadPool pool = start(builder(0, 10).keepAlive(Duration.ofNanos(1)));
    long last = 0;
    for (int i = 0; i < 100; i++) {
      resultOf(pool.submit(NOTHING));
      long now = pool.stats().completedCount();
      assertThat(now).isBetween(last, i + 1L);
      last = now;
    }
    awaitPoolSize(pool, 0);
    eventually(() -> assertThat(pool.stats().completedCount()).isEqualTo(100));
  }

  @Test
  void awaitIdleWaitsForRunningAndWaitingTasks() throws Exception {
    ThreadPool pool = start(1, 5);
    assertThat(pool.awaitIdle(Duration.ZERO)).isTrue();
    Gate gate = gate();
    pool.execute(gate);
    assertThat(pool.awaitIdle(Duration.ZERO)).isFalse();
    pool.execute(() -> pool.execute(note("child")));
    assertThat(pool.awaitIdle(SHORT)).isFalse();

    gate.open();

    awaitIdle(pool);
    assertThat(ran).containsExactly("child");
    assertThat(pool.isShutdown()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void poolIsNeverIdleWhileATaskIsOnItsWayToAThread(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(2, 5)));
    for (int i = 1; i <= 50; i++) {
      variant.executor(pool).execute(note(i));
      awaitIdle(pool);
      assertThat(ran).hasSize(i);
    }
  }

  @Test
  void runningTasksShowOnlyTheBusyThreads() {
    ThreadPool pool = start(builder(3, 5).prestart(true));
    Thread worker = occupy(pool).awaitArrival();
    awaitParked(worker);

    assertThat(pool.runningTasks())
        .singleElement()
        .satisfies(
            task -> {
              assertThat(task.threadName()).isEqualTo(worker.getName());
              assertThat(task.threadState()).isEqualTo(Thread.State.WAITING);
              assertThat(task.stack())
                  .map(StackTraceElement::getClassName)
                  .contains(Gate.class.getName());
            });
    eventually(() -> assertThat(pool.runningTasks().get(0).runningFor()).isPositive());
  }

  @Test
  void workerThatRunsTheDependentsOfAllOfIsActive() {
    ThreadPool pool = start(1, 0);
    Gate body = gate();
    Gate dependent = gate();
    CompletableFuture.allOf(pool.submitCompletable(body::pass)).thenRun(dependent);
    body.open();
    dependent.awaitArrival();

    assertThat(pool.stats().activeCount()).isEqualTo(1);
    assertRefused(() -> pool.execute(NOTHING));
  }

  @Test
  void acceptedTasksAreCountedWhateverBecomesOfThem() throws Exception {
    ThreadPool pool = start(builder(1, 2).rejectionPolicy(RejectionPolicy.discard()));
    resultOf(pool.submit(NOTHING));
    occupy(pool);
    pool.submit(NOTHING).cancel(false);
    upTo(3).forEach(i -> pool.execute(NOTHING));
    assertThat(pool.stats().acceptedCount()).isEqualTo(5);
    drain(pool);
    assertThat(pool.stats().acceptedCount()).isEqualTo(5);
  }
}
