package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The report that comes when tasks wait and none starts. */
class StallReportTest extends PoolFixture {
  private static void awaitStalled(ThreadPool pool, boolean stalled) {
    eventually(() -> assertThat(pool.stats().stalled()).isEqualTo(stalled));
  }

  private ThreadPool watched(ThreadPool pool) {
    pool.reconfigure(settings -> settings.stallAfter(SHORT));
    return pool;
  }

  @ParameterizedTest
  @EnumSource
  void stallIsLoggedOnceWithTheStackAndAgainWhenItClears(Variant variant) {
    ThreadPool pool = start(variant.configure(builder(1, 5)));
    Gate stuck = occupy(variant.executor(pool));
    variant.executor(watched(pool)).execute(NOTHING);

    awaitStalled(pool, true);

    consistently(() -> assertThat(log.lines()).hasSize(1));
    assertThat(log.warnings()).singleElement().asString().contains(name + "-1", "Gate.run");
    stuck.open();
    awaitStalled(pool, false);
    eventually(() -> assertThat(log.lines()).hasSize(2));
  }

  @Test
  void stallIsNotReportedEarly() {
    Duration limit = SHORT.multipliedBy(5);
    ThreadPool pool = start(builder(1, 5).stallAfter(limit));
    long start = System.nanoTime();
    occupy(pool);
    pool.execute(NOTHING);
    awaitStalled(pool, true);
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(limit.toNanos());
  }

  @Test
  void equalStacksAreShownOnce() {
    ThreadPool pool = start(4, 5);
    occupy(pool, 4);
    eventually(
        () ->
            assertThat(pool.runningTasks())
                .allMatch(task -> task.threadState() == Thread.State.WAITING));
    watched(pool).execute(NOTHING);
    eventually(
        () -> assertThat(log.warnings()).singleElement().asString().containsOnlyOnce("Gate.run"));
  }

  @Test
  void longTaskWithNobodyWaitingIsNoStall() {
    ThreadPool pool = start(1, 5);
    occupy(pool);
    watched(pool);
    consistently(() -> assertThat(log.lines()).isEmpty());
    assertThat(pool.stats().stalled()).isFalse();
  }

  @Test
  void pendingTimerIsNoStall() {
    ScheduledThreadPool pool = track(builder(1, 5).stallAfter(SHORT).buildScheduled());
    pool.schedule(NOTHING, 1, HOURS);
    consistently(() -> assertThat(log.lines()).isEmpty());
  }

  @Test
  void secondStallAfterARestIsReportedToo() throws Exception {
    ThreadPool pool = start(1, 5);
    for (int reports : List.of(1, 2)) {
      Gate stuck = occupy(pool);
      watched(pool).execute(NOTHING);
      eventually(
          () ->
              assertThat(log.lines())
                  .filteredOn(line -> line.contains("Gate.run"))
                  .hasSize(reports));
      stuck.open();
      awaitStalled(pool, false);
      awaitIdle(pool);
      consistently(() -> assertThat(pool.stats().stalled()).isFalse());
    }
  }

  @Test
  void stallClearsWhenTheWaitingTaskIsCancelled() {
    ThreadPool pool = start(1, 5);
    occupy(pool);
    Future<?> waiting = watched(pool).submit(NOTHING);
    awaitStalled(pool, true);
    waiting.cancel(false);
    awaitStalled(pool, false);
  }

  @Test
  void stuckKeyStallsThoughThreadsAreFree() {
    ThreadPool pool = start(4, 5);
    occupy(pool.forKey("key"));
    watched(pool).forKey("key").execute(NOTHING);
    awaitStalled(pool, true);
  }

  @Test
  void stallIsSeenWithAQueueOfYourOwnAndDuringShutdown() {
    ThreadPool pool =
        start(builder().coreSize(1).queue(new LinkedBlockingQueue<>()).stallAfter(SHORT));
    occupy(pool);
    pool.execute(NOTHING);
    pool.shutdown();
    awaitStalled(pool, true);
  }

  @Test
  void poolThatEndsIsNoLongerStalled() throws Exception {
    ThreadPool pool = start(1, 5);
    occupy(pool);
    watched(pool).execute(NOTHING);
    awaitStalled(pool, true);
    drain(pool);
    awaitStalled(pool, false);
  }
}
