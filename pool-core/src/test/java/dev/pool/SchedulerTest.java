package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One-shot timers. */
class SchedulerTest extends PoolFixture {
  private final ScheduledThreadPool pool = startScheduler(1, 10_000);

  @Test
  void timersGiveTheirResultsOnAWorker() throws Exception {
    ScheduledThreadPool preset = track(Pools.scheduled(name, 1));
    assertThat(resultOf(preset.schedule(Thread::currentThread, 1, MILLISECONDS)).getName())
        .isEqualTo(name + "-1");
    assertThat(resultOf(preset.schedule(NOTHING, 1, MILLISECONDS))).isNull();
    assertThat(failureOf(preset.schedule(this::explode, 1, MILLISECONDS))).isSameAs(boom);
  }

  @Test
  void noTimerFiresEarly() throws Exception {
    Random random = new Random(1);
    List<Future<Long>> lateness = new ArrayList<>();
    for (int i = 0; i < 1_000; i++) {
      long delay = random.nextLong(SHORT.toNanos() * 3);
      long due = System.nanoTime() + delay;
      lateness.add(pool.schedule(() -> System.nanoTime() - due, delay, NANOSECONDS));
    }
    assertThat(lateness).map(PoolFixture::resultOf).allMatch(nanos -> nanos >= 0);
  }

  @Test
  void timersRunInDueOrder() throws Exception {
    Gate busy = occupy(pool);
    Random random = new Random(2);
    List<ScheduledFuture<Integer>> timers =
        upTo(1_000).stream()
            .map(i -> pool.schedule(noting(i), 200_000 + random.nextInt(20_000), MICROSECONDS))
            .toList();
    List<Integer> dueOrder =
        upTo(1_000).stream().sorted(Comparator.comparing(timers::get)).toList();

    busy.open();
    drain(pool);

    assertThat(List.copyOf(ran)).isEqualTo(dueOrder);
  }

  @ParameterizedTest
  @ValueSource(longs = {-5, 0, 5})
  void equalDelaysRunInSubmissionOrder(long millis) throws Exception {
    upTo(1_000).forEach(i -> pool.schedule(note(i), millis, MILLISECONDS));
    drain(pool);
    assertThat(List.copyOf(ran)).isEqualTo(upTo(1_000));
  }

  @Test
  void timerWithNoDelayNeedsNoTimerThread() throws Exception {
    try (ScheduledThreadPool prompt = ThreadPool.builder("prompt").buildScheduled()) {
      assertThat(prompt.schedule(() -> 1, 0, HOURS).get()).isOne();

      assertThat(Thread.getAllStackTraces().keySet())
          .extracting(Thread::getName)
          .doesNotContain("timer(prompt)");
    }
  }

  @Test
  void nearTimerOvertakesADistantOne() throws Exception {
    ScheduledFuture<?> distant = pool.schedule(NOTHING, 1, HOURS);
    resultOf(pool.schedule(NOTHING, 5, MILLISECONDS));
    resultOf(pool.schedule(NOTHING, 5, MILLISECONDS));

    assertThat(distant.getDelay(SECONDS)).isBetween(3_000L, 3_600L);
    assertThat(pool.stats().timerCount()).isEqualTo(1);
    assertThat(pool.stats().queueSize()).isEqualTo(1);
    awaitIdle(pool);
  }

  @Test
  void dueTimersUseEveryThread() {
    ScheduledThreadPool wide = startScheduler(4, 10);
    Gate gate = gate();
    upTo(4).forEach(i -> wide.schedule(gate, 5, MILLISECONDS));
    gate.awaitArrivals(4);
  }

  @Test
  void timerFiresAfterEveryThreadHasRetired() throws Exception {
    ScheduledThreadPool lazy =
        track(builder(0, 10).keepAlive(Duration.ofNanos(1)).buildScheduled());
    for (int i : upTo(10)) {
      assertThat(resultOf(lazy.schedule(() -> i, 2, MILLISECONDS))).isEqualTo(i);
    }
  }

  @Test
  void cancelledTimerFreesItsPlaceAndMemoryAtOnce() {
    ScheduledThreadPool small = startScheduler(1, 2);
    small.schedule(NOTHING, 1, HOURS);
    upTo(3_000).forEach(i -> small.schedule(NOTHING, 2, HOURS).cancel(false));
    Reference<Future<?>> timer = new WeakReference<>(small.schedule(NOTHING, 2, HOURS));

    assertThat(timer.get().cancel(false)).isTrue();

    assertThat(small.stats().timerCount()).isEqualTo(1);
    assertThat(small.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(3_001);
    awaitCollected(timer);
  }

  @Test
  void capacityCountsTimersAndWaitingTasksTogether() {
    ScheduledThreadPool small = startScheduler(1, 3);
    occupy(small);
    small.schedule(NOTHING, 1, HOURS);
    Future<?> due = small.schedule(NOTHING, 1, MILLISECONDS);
    small.execute(NOTHING);
    awaitDue(small, 2);

    assertRefused(() -> small.schedule(NOTHING, 1, HOURS));
    assertRefused(() -> small.execute(NOTHING));
    assertThat(small.stats().queueRemaining()).isZero();
    assertThat(small.stats().rejectedCount()).isEqualTo(2);

    due.cancel(false);
    small.schedule(NOTHING, 1, HOURS);
    assertRefused(() -> small.schedule(NOTHING, 1, HOURS));
  }

  @Test
  void placeOfACancelledTimerServesAnyThread() throws Exception {
    ScheduledThreadPool small = startScheduler(1, 2);
    small.schedule(NOTHING, 1, HOURS);
    for (int turn = 0; turn < 20; turn++) {
      assertThat(inBackground(() -> small.schedule(NOTHING, 2, HOURS).cancel(false)).result())
          .isTrue();
    }
    small.execute(NOTHING);
    assertThat(small.stats().rejectedCount()).isZero();
  }

  @Test
  void placeOfACancelledTimerIsGoneOnceTheCapacityIsLowered() {
    ScheduledThreadPool small = startScheduler(1, 2);
    small.schedule(NOTHING, 1, HOURS);
    small.schedule(NOTHING, 2, HOURS).cancel(false);
    small.reconfigure(settings -> settings.queueCapacity(1));

    assertRefused(() -> small.schedule(NOTHING, 2, HOURS));
  }

  @Test
  void runningTimerHasAPlaceForOneSuccessor() throws Exception {
    ScheduledThreadPool small = startScheduler(1, 1);
    Future<?> link =
        small.schedule(
            () -> {
              small.schedule(NOTHING, 1, HOURS);
              small.scheduleSuccessor(NOTHING, 1, HOURS);
              assertRefused(() -> small.scheduleSuccessor(NOTHING, 1, HOURS));
            },
            0,
            HOURS);

    resultOf(link);
    assertThat(small.stats().timerCount()).isEqualTo(2);
    assertRefused(() -> small.scheduleSuccessor(NOTHING, 1, HOURS));
  }

  @Test
  void cancelledDueTimersLeaveTheQueueAtOnce() throws Exception {
    Gate gate = occupy(pool);
    List<Future<?>> due = new ArrayList<>();
    Random random = new Random(2);
    for (int round = 0; round < 6; round++) {
      upTo(700).forEach(i -> due.add(pool.schedule(note("kept"), 0, HOURS)));
      Collections.shuffle(due, random);
      while (due.size() > 10) {
        assertThat(due.remove(due.size() - 1).cancel(false)).isTrue();
      }
      assertThat(pool.stats().queueSize()).isEqualTo(10);
    }
    gate.open();
    drain(pool);
    assertThat(ran).hasSize(10);
  }

  @Test
  void waitingTimerIsNotTakenToRunOnSomeWorker() throws Exception {
    ScheduledThreadPool two = startScheduler(2, 100);
    Gate keyHeld = gate();
    List<Future<?>> timers = new ArrayList<>();
    upTo(4).forEach(i -> timers.add(two.schedule(NOTHING, 1, HOURS)));
    Future<?> holder =
        two.forKey("key")
            .submit(
                () -> {
                  keyHeld.run();
                  return timers.get(2).get();
                });
    keyHeld.awaitArrival();

    Future<?> parent = two.submit(() -> two.forKey("key").submit(NOTHING).get());
    eventually(
        () ->
            assertThat(two.runningTasks())
                .hasSize(2)
                .allMatch(task -> task.threadState() != Thread.State.RUNNABLE));

    keyHeld.open();
    consistently(() -> assertThat(holder).isNotDone());

    two.cancelTimers();
    resultOf(parent);
  }

  @Test
  void blockWaitsForATimersPlace() throws Exception {
    ScheduledThreadPool small =
        track(builder(1, 1).rejectionPolicy(RejectionPolicy.block(LONG)).buildScheduled());
    Future<?> holder = small.schedule(NOTHING, 1, HOURS);
    Caller<ScheduledFuture<?>> submitter =
        blockedIn(() -> small.schedule(note("late"), 1, MILLISECONDS));

    holder.cancel(false);
    submitter.result();
    upTo(20).forEach(i -> small.schedule(note(i), 1, MILLISECONDS));

    drain(small);
    assertThat(ran).hasSize(21).startsWith("late");
  }

  @Test
  void cancelInterruptsARunningTimer() {
    Gate gate = gate();
    Future<?> timer = pool.schedule(gate, 1, MILLISECONDS);
    gate.awaitArrival();
    timer.cancel(true);
    gate.awaitInterrupt();
  }

  @Test
  void shutdownStillRunsPendingTimersAndRefusesNewOnes() throws Exception {
    long due = System.nanoTime() + SHORT.toNanos();
    Future<Long> lateness =
        pool.schedule(() -> System.nanoTime() - due, SHORT.toNanos(), NANOSECONDS);
    pool.shutdown();

    assertRefused(() -> pool.schedule(NOTHING, 1, HOURS));
    assertRefused(() -> pool.scheduleAtFixedRate(NOTHING, 0, 1, HOURS));
    awaitTerminated(pool);
    assertThat(lateness.get(0, SECONDS)).isNotNegative();
  }

  @Test
  void cancellingTheLastTimerLetsAShutDownPoolEnd() throws Exception {
    Future<?> distant = pool.schedule(NOTHING, 1, HOURS);
    pool.shutdown();
    assertThat(pool.awaitTermination(SHORT.toNanos(), NANOSECONDS)).isFalse();
    distant.cancel(false);
    awaitTerminated(pool);
  }

  @Test
  void shutdownNowCancelsTimersAndReturnsTheirTasks() throws Exception {
    List<Future<?>> timers =
        List.of(
            pool.schedule(note("runnable"), 1, HOURS),
            pool.schedule(noting("callable"), 2, HOURS),
            pool.scheduleAtFixedRate(note("periodic"), 3, 1, HOURS));

    pool.shutdownNow().forEach(Runnable::run);

    assertThat(timers).allMatch(Future::isCancelled);
    assertThat(ran).containsExactlyInAnyOrder("runnable", "callable", "periodic");
    awaitTerminated(pool);
    assertThat(pool.stats().timerCount()).isZero();
    assertThat(pool.stats().droppedCount(DropReason.SHUTDOWN)).isEqualTo(3);
  }

  @Test
  void everyTimerAcceptedDuringAShutdownEnds() throws Exception {
    for (int round = 0; round < 20; round++) {
      ScheduledThreadPool racing = startScheduler(2, -1);
      Queue<Future<?>> accepted = new ConcurrentLinkedQueue<>();
      Caller<Object> producer =
          inBackground(
              () -> {
                while (true) {
                  accepted.add(racing.schedule(NOTHING, 100, MICROSECONDS));
                  accepted.add(racing.scheduleWithFixedDelay(NOTHING, 0, 1, HOURS));
                }
              });
      eventually(() -> assertThat(accepted.peek()).isNotNull());
      if (round % 2 == 0) {
        racing.shutdownNow();
      }
      drain(racing);

      assertThat(producer.failure()).isInstanceOf(RejectedExecutionException.class);
      assertThat(accepted).allMatch(Future::isDone);
    }
  }

  @Test
  void cancelTimersLeavesDueTasksAndThePoolAlone() throws Exception {
    Gate busy = occupy(pool);
    Future<?> due = pool.schedule(NOTHING, 0, SECONDS);
    Future<?> distant = pool.schedule(NOTHING, 1, HOURS);
    Future<?> periodic = pool.scheduleAtFixedRate(note("tick"), 0, 1, HOURS);
    awaitDue(pool, 2);

    pool.cancelTimers();

    assertCancelled(distant);
    assertCancelled(periodic);
    busy.open();
    resultOf(due);
    resultOf(pool.schedule(note("new"), 1, MILLISECONDS));
    assertThat(ran).containsExactly("new");
  }

  @Test
  void unreadFailureOfATimerIsReported() throws Exception {
    pool.schedule(this::explode, 1, MILLISECONDS);
    drain(pool);
    assertThat(failures).containsExactly(boom);
  }

  @Test
  void badArgumentsAreRefused() {
    assertThatNullPointerException().isThrownBy(() -> pool.schedule((Runnable) null, 1, SECONDS));
    assertThatNullPointerException()
        .isThrownBy(() -> pool.schedule((Callable<?>) null, 1, SECONDS));
    assertThatNullPointerException().isThrownBy(() -> pool.schedule(NOTHING, 1, null));
    assertThatNullPointerException()
        .isThrownBy(() -> pool.scheduleAtFixedRate(null, 1, 1, SECONDS));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.scheduleAtFixedRate(NOTHING, 1, 0, SECONDS));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.scheduleWithFixedDelay(NOTHING, 1, -1, SECONDS));
  }

  @Test
  void keysAndPrioritiesWorkBesideTimers() throws Exception {
    ScheduledThreadPool ranked =
        track(builder(1, 10).queueOrder(QueueOrder.PRIORITY).buildScheduled());
    occupy(ranked);
    ranked.withPriority(-1).execute(note("low"));
    ranked.schedule(note("timer"), 1, MILLISECONDS);
    ranked.withPriority(1).forKey("key").execute(note("high"));
    awaitDue(ranked, 3);
    drain(ranked);
    assertThat(ran).containsExactly("high", "timer", "low");
  }

  @Test
  void cancellingTimersEndsATaskThatIsAFuture() {
    ScheduledThreadPool pool = startScheduler(1, 10);
    FutureTask<String> task = new FutureTask<>(() -> "ran");
    pool.schedule(task, 1, HOURS);
    pool.cancelTimers();
    assertCancelled(task);
  }
}
