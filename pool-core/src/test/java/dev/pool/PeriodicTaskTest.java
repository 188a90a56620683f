package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks at a fixed rate and with a fixed delay. */
@ParameterizedClass(name = "fixedRate={0}")
@ValueSource(booleans = {true, false})
class PeriodicTaskTest extends PoolFixture {
  private static final long PERIOD = MILLISECONDS.toNanos(2);

  private final boolean fixedRate;
  private ScheduledThreadPool pool = startScheduler(4, 10);

  PeriodicTaskTest(boolean fixedRate) {
    this.fixedRate = fixedRate;
  }

  private ScheduledFuture<?> repeat(Runnable task) {
    return repeat(task, PERIOD, PERIOD);
  }

  private ScheduledFuture<?> repeat(Runnable task, long delay, long period) {
    return fixedRate
        ? pool.scheduleAtFixedRate(task, delay, period, NANOSECONDS)
        : pool.scheduleWithFixedDelay(task, delay, period, NANOSECONDS);
  }

  @Test
  void noRunComesEarly() {
    List<Long> starts = new CopyOnWriteArrayList<>();
    long start = System.nanoTime();
    ScheduledFuture<?> future = repeat(() -> starts.add(System.nanoTime() - start));

    eventually(() -> assertThat(starts).hasSizeGreaterThan(10));

    assertThat(upTo(10)).allMatch(run -> starts.get(run) >= (run + 1) * PERIOD);
    assertThat(future.isDone()).isFalse();
  }

  @Test
  void rateCountsFromTheDueTimeAndDelayFromTheEnd() {
    Gate gate = gate();
    ScheduledFuture<?> future = repeat(gate, 0, LONG.toNanos());
    gate.awaitArrival();
    long runningAt = System.nanoTime();
    consistently(() -> assertThat(gate.arrivals()).isEqualTo(1));
    long endingAt = System.nanoTime();
    gate.open();
    eventually(() -> assertThat(future.getDelay(SECONDS)).isPositive());

    if (fixedRate) {
      assertThat(System.nanoTime() - runningAt + future.getDelay(NANOSECONDS))
          .isLessThanOrEqualTo(LONG.toNanos());
    } else {
      assertThat(future.getDelay(NANOSECONDS) + System.nanoTime() - endingAt)
          .isGreaterThanOrEqualTo(LONG.toNanos());
    }
  }

  @Test
  void runsNeverOverlap() {
    Gate gate = gate();
    repeat(gate);
    consistently(() -> assertThat(gate.arrivals()).isEqualTo(1));
    gate.open();
    gate.awaitArrivals(5);
  }

  @Test
  void failureIsReportedAtOnceAndEndsTheTask() throws Exception {
    ScheduledFuture<?> future =
        repeat(
            () -> {
              ran.add("run");
              if (ran.size() == 3) {
                explode();
              }
            });

    eventually(() -> assertThat(failures).containsExactly(boom));

    consistently(() -> assertThat(ran).hasSize(3));
    drain(pool);
    assertThat(failureOf(future)).isSameAs(boom);
    assertThat(failures).hasSize(1);
    assertThat(pool.stats().completedCount()).isEqualTo(3);
    assertThat(pool.stats().failedCount()).isEqualTo(1);
  }

  @Test
  void cancelDuringARunStopsFurtherRunsAndFreesThePlace() throws Exception {
    Gate gate = gate();
    ScheduledFuture<?> future = repeat(gate);
    gate.awaitArrival();

    future.cancel(true);

    awaitIdle(pool);
    assertCancelled(future);
    consistently(() -> assertThat(gate.arrivals()).isEqualTo(1));
    assertThat(pool.stats().queueRemaining()).isEqualTo(10);
  }

  @Test
  void periodicTaskKeepsItsPlaceWhileItRuns() {
    pool = startScheduler(1, 1);
    Gate gate = gate();
    repeat(gate);
    gate.awaitArrival();

    assertRefused(() -> pool.schedule(NOTHING, 1, HOURS));

    gate.open();
    gate.awaitArrivals(5);
    assertThat(pool.stats().rejectedCount()).isEqualTo(1);
  }

  @Test
  void shutdownStopsItWhetherRunningDueOrPending() throws Exception {
    pool = startScheduler(1, 10);
    Gate gate = gate();
    Future<?> running = repeat(gate);
    gate.awaitArrival();
    Future<?> due = repeat(note("due"));
    Future<?> pending = repeat(note("pending"), LONG.toNanos(), PERIOD);
    awaitDue(pool, 1);

    pool.shutdown();
    drain(pool);

    assertThat(List.of(running, due, pending)).allMatch(Future::isCancelled);
    assertThat(ran).isEmpty();
    assertThat(gate.arrivals()).isEqualTo(1);
    assertThat(gate.wasInterrupted()).isFalse();
    assertThat(pool.stats().droppedCount(DropReason.SHUTDOWN)).isEqualTo(2);
  }

  @Test
  void cancelTimersStopsItAfterThePresentRun() {
    Gate gate = gate();
    Future<?> future = repeat(gate);
    gate.awaitArrival();

    pool.cancelTimers();
    gate.open();

    assertCancelled(future);
    consistently(() -> assertThat(gate.arrivals()).isEqualTo(1));
    assertThat(gate.wasInterrupted()).isFalse();
  }

  @Test
  void taskThatIsAlwaysDueDoesNotStarveOthers() throws Exception {
    pool = startScheduler(1, 10);
    repeat(NOTHING, 0, 1);
    assertThat(resultOf(pool.schedule(() -> 1, 1, MILLISECONDS))).isEqualTo(1);
  }

  @Test
  void overrunEndsItAndIsReported() {
    pool = track(builder(1, 10).runTimeout(SHORT).buildScheduled());
    Gate gate = gate();

    assertTimedOut(repeat(gate), "run-timeout");

    eventually(() -> assertThat(failures).singleElement().isInstanceOf(TimeoutException.class));
    assertThat(gate.arrivals()).isLessThanOrEqualTo(1);
  }

  @Test
  void everyRunIsDecorated() {
    pool =
        track(
            builder(1, 10)
                .decorator(
                    task ->
                        () -> {
                          ran.add("wrapper");
                          task.run();
                        })
                .buildScheduled());
    repeat(note("task"));
    eventually(() -> assertThat(List.copyOf(ran)).startsWith("wrapper", "task", "wrapper", "task"));
  }

  @Test
  void expiryInTheQueueEndsItAndIsReported() {
    occupy(pool, 4);
    pool.reconfigure(settings -> settings.queueTimeout(SHORT));

    Future<?> future = repeat(NOTHING);

    eventually(() -> assertThat(failures).singleElement().isInstanceOf(TimeoutException.class));
    assertTimedOut(future, "queue-timeout");
  }
}
