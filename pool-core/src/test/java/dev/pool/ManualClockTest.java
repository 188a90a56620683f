package dev.pool;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManualClockTest extends PoolFixture {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private final ManualClock clock = new ManualClock(START, ZoneOffset.UTC);

  private ScheduledThreadPool scheduler(int threads) {
    return track(builder().coreSize(threads).clock(clock).buildScheduled());
  }

  private long minute() {
    return Duration.between(START, clock.instant()).toMinutes();
  }

  @Test
  void noTimerRunsUntilTheClockAdvances() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    Future<?> unused = pool.scheduleAtFixedRate(note("periodic"), 0, 1, HOURS);
    unused = pool.schedule(note("now"), 0, HOURS);
    unused = pool.schedule(note("soon"), 1, NANOSECONDS);
    resultOf(pool.submit(note("no timer")));
    consistently(() -> assertThat(ran).containsExactly("no timer"));

    clock.advance(Duration.ZERO);
    assertThat(ran).containsExactly("no timer", "periodic", "now");
    assertThat(clock.instant()).isEqualTo(START);
  }

  @Test
  void timerIsDueToTheNanosecond() throws Exception {
    ScheduledFuture<?> timer = scheduler(1).schedule(NOTHING, 1, DAYS);
    clock.advance(Duration.ofDays(1).minusNanos(1));
    assertThat(timer.getDelay(NANOSECONDS)).isOne();
    assertThat(timer.isDone()).isFalse();
    clock.advance(Duration.ofNanos(1));
    assertThat(timer.isDone()).isTrue();
  }

  @Test
  void weekPassesInOrderAcrossSchedulersAndThePoolsThatTheyFeed() throws Exception {
    ScheduledThreadPool first = scheduler(4);
    ScheduledThreadPool second = scheduler(4);
    ThreadPool plain = start(builder().clock(clock));
    List<Long> seen = Collections.synchronizedList(new ArrayList<>());
    Runnable look = () -> seen.add(minute());
    Runnable relay =
        () -> plain.execute(() -> assertThat(first.schedule(look, 1, MINUTES).isDone()).isFalse());
    Future<?> unused = first.scheduleAtFixedRate(look, 0, 3, MINUTES);
    unused = second.scheduleWithFixedDelay(look, 1, 3, MINUTES);
    unused = second.scheduleAtFixedRate(relay, 1, 3, MINUTES);

    clock.advance(Duration.ofDays(7));

    assertThat(seen)
        .isEqualTo(IntStream.rangeClosed(0, 7 * 24 * 60).asLongStream().boxed().toList());
    assertThat(clock.instant()).isEqualTo(START.plus(Duration.ofDays(7)));
    assertThat(failures).isEmpty();
  }

  @Test
  void timersOfOneInstantStartInTheOrderInWhichTheyWereSet() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    for (int label : upTo(300)) {
      inBackground(() -> pool.schedule(note(label), 1, HOURS)).result();
    }
    clock.advance(LONG);
    assertThat(ran).containsExactlyElementsOf(upTo(300));
  }

  @Test
  void taskCanWaitForATimerWithoutADelay() throws Exception {
    ScheduledThreadPool pool = scheduler(2);
    Future<String> outer =
        pool.schedule(() -> pool.schedule(noting("inner"), 0, HOURS).get(), 1, HOURS);
    clock.advance(LONG);
    assertThat(resultOf(outer)).isEqualTo("inner");
  }

  @Test
  void cancelledTimerDoesNotRun() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    Future<?> late = pool.schedule(note("late"), 2, DAYS);
    Future<Boolean> cancel = pool.schedule(() -> late.cancel(false), 1, DAYS);
    clock.advance(Duration.ofDays(3));
    assertThat(resultOf(cancel)).isTrue();
    assertThat(ran).isEmpty();
  }

  @Test
  void taskThatHangsStopsTheClockAndIsShown() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    Gate gate = gate();
    Future<?> unused = pool.schedule(note("later"), 2, MINUTES);
    pool.execute(gate);
    awaitParked(gate.awaitArrival());
    assertThatIllegalStateException()
        .isThrownBy(() -> clock.advance(LONG, SHORT))
        .withMessageContainingAll(name, "busy threads: 1 of 1", "Gate.run");
    assertThat(minute()).isZero();

    gate.open();
    clock.advance(LONG);
    assertThat(ran).containsExactly("later");
  }

  @Test
  void interruptEndsAnAdvance() {
    occupy(scheduler(1));
    Caller<String> caller =
        blockedIn(
            () -> {
              clock.advance(LONG);
              return "advanced";
            });
    caller.interrupt();
    assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
  }

  @Test
  void taskCannotAdvanceItsOwnClock() {
    Future<?> task =
        scheduler(1)
            .submit(
                () -> {
                  clock.advance(LONG);
                  return "advanced";
                });
    assertThat(failureOf(task)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void timeOutOfRangeIsRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(Duration.ofNanos(-1)));
    assertThatIllegalArgumentException().isThrownBy(() -> clock.advance(Duration.ofDays(999_999)));
    assertThat(clock.instant()).isEqualTo(START);
  }

  @Test
  void shutdownKeepsTimersForAnAdvance() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    Future<?> unused = pool.schedule(note("kept"), 1, HOURS);
    pool.shutdown();
    clock.advance(LONG);
    assertThat(ran).containsExactly("kept");
    awaitTerminated(pool);
  }

  @Test
  void closeCancelsTimersInsteadOfWaitingForEver() throws Exception {
    ScheduledThreadPool pool = scheduler(1);
    Future<?> due = pool.schedule(NOTHING, 0, HOURS);
    Future<?> later = pool.schedule(NOTHING, 1, HOURS);
    pool.close();
    assertCancelled(due);
    assertCancelled(later);
    clock.advance(LONG);
  }

  @Test
  void clockInAnotherZoneSharesTheTime() throws Exception {
    ManualClock tokyo = clock.withZone(ZoneId.of("Asia/Tokyo"));
    Future<?> timer = scheduler(1).schedule(NOTHING, 1, HOURS);
    tokyo.advance(LONG);
    assertThat(timer.isDone()).isTrue();
    assertThat(tokyo.instant()).isEqualTo(clock.instant()).isEqualTo(START.plus(LONG));
  }

  @Test
  void rewindingLeavesDelaysAlone() throws Exception {
    ScheduledFuture<?> timer = scheduler(1).schedule(NOTHING, 3, HOURS);
    clock.advance(LONG);
    FrameworkAccess.setInstant(clock, START);
    assertThat(clock.instant()).isEqualTo(START);
    assertThat(timer.getDelay(HOURS)).isEqualTo(2);
  }

  @Test
  void frameworkTakesEachUnreadFailureOnce() throws Exception {
    ThreadPool pool = start(1, 10);
    Future<?> unread = pool.submit(this::explode);
    failureOf(pool.submitCompletable(this::explode));
    assertThat(FrameworkAccess.awaitIdle(List.of(pool), PATIENCE)).isTrue();

    assertThat(FrameworkAccess.takeUnreadFailures(pool)).containsExactly(boom);
    assertThat(FrameworkAccess.takeUnreadFailures(pool)).isEmpty();
    assertThat(FrameworkAccess.stallReport(pool)).isEmpty();
    drain(pool);
    assertThat(pool.stats().failedCount()).isEqualTo(2);
    assertThat(failures).isEmpty();
    assertThat(failureOf(unread)).isSameAs(boom);
  }
}
