package dev.pool;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Changing a live pool. */
class ReconfigureTest extends PoolFixture {
  @Test
  void newThreadsStartOnWaitingTasksAndSurplusOnesEndAfterTheirTask() throws Exception {
    ThreadPool pool = start(builder(2, 100).maxSize(2));
    Gate gate = gate();
    upTo(10).forEach(i -> pool.execute(gate));

    pool.reconfigure(settings -> settings.coreSize(8).maxSize(8));
    gate.awaitArrivals(8);
    pool.reconfigure(settings -> settings.maxSize(2).coreSize(2));

    assertThat(pool.stats().activeCount()).isEqualTo(8);
    gate.open();
    awaitPoolSize(pool, 2);
    drain(pool);
    assertThat(gate.arrivals()).isEqualTo(10);
    assertThat(gate.wasInterrupted()).isFalse();
  }

  @Test
  void surplusThreadsTakeNoFurtherTask() {
    ThreadPool pool = start(4, 100);
    Gate first = occupy(pool, 4);
    Gate second = gate();
    upTo(4).forEach(i -> pool.execute(second));

    pool.reconfigure(settings -> settings.coreSize(1));
    first.open();

    awaitPoolSize(pool, 1);
    second.awaitArrival();
    assertThat(pool.stats().queueSize()).isEqualTo(3);
  }

  @Test
  void idleThreadsAboveTheNewMaximumEnd() {
    ThreadPool pool = start(builder(6, 1).prestart(true));
    pool.reconfigure(settings -> settings.coreSize(2));
    awaitPoolSize(pool, 2);
  }

  @Test
  void sizeThatWasNeverSetKeepsFollowingTheOther() {
    ThreadPool byCore = start(builder().coreSize(2));
    ThreadPool byMax = start(builder().maxSize(4));

    byCore.reconfigure(settings -> settings.coreSize(9));
    byMax.reconfigure(settings -> settings.maxSize(1));

    assertThat(byCore.settings().maxSize()).isEqualTo(9);
    assertThat(byMax.settings().coreSize()).isEqualTo(1);
  }

  @Test
  void badOrAbandonedChangeLeavesNoTrace() {
    ThreadPool pool = start(2, 5);
    PoolSettings before = pool.settings();

    assertThatThrownBy(() -> pool.reconfigure(settings -> settings.queueCapacity(9).maxSize(1)))
        .isInstanceOf(InvalidSettingsException.class);
    assertThatThrownBy(
            () ->
                pool.reconfigure(
                    settings -> {
                      settings.coreSize(7);
                      explode();
                    }))
        .isSameAs(boom);
    pool.reconfigure(settings -> {});

    assertThat(pool.settings()).isEqualTo(before);
  }

  @Test
  void settingsThatEscapeTheLambdaChangeNothing() {
    ThreadPool pool = start(2, 5);
    AtomicReference<LiveSettings> escaped = new AtomicReference<>();
    pool.reconfigure(escaped::set);

    escaped.get().coreSize(7);
    pool.reconfigure(settings -> {});

    assertThat(pool.settings().coreSize()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void capacityBelowThePresentLengthLosesNothing(Variant variant) throws Exception {
    ThreadPool pool = start(variant.configure(builder(1, 5)));
    occupy(pool);
    upTo(5).forEach(i -> variant.submit(pool, noting(i)));

    pool.reconfigure(settings -> settings.queueCapacity(2));

    assertRefused(() -> variant.submit(pool, noting("late")));
    assertThat(pool.stats().queueSize()).isEqualTo(5);
    assertThat(pool.stats().queueRemaining()).isZero();
    drain(pool);
    assertThat(ran).containsExactlyElementsOf(upTo(5));
  }

  @Test
  void evictionAboveTheNewCapacityDropsOneTaskPerNewcomer() throws Exception {
    ThreadPool pool = start(builder(1, 5).rejectionPolicy(RejectionPolicy.discardOldest()));
    occupy(pool);
    upTo(5).forEach(i -> pool.execute(note(i)));
    pool.reconfigure(settings -> settings.queueCapacity(2));

    pool.execute(note(5));

    drain(pool);
    assertThat(ran).containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void capacityMovesBetweenHandOffBoundedAndUnbounded() throws Exception {
    ThreadPool pool = start(1, 0);
    occupy(pool);

    pool.reconfigure(settings -> settings.queueCapacity(1));
    pool.execute(note(0));
    assertRefused(() -> pool.execute(NOTHING));
    pool.reconfigure(settings -> settings.queueCapacity(-1));
    pool.execute(note(1));
    pool.reconfigure(settings -> settings.queueCapacity(0));
    assertRefused(() -> pool.execute(NOTHING));

    drain(pool);
    assertThat(ran).containsExactly(0, 1);
  }

  static Stream<Consumer<LiveSettings>> moreRoom() {
    return Stream.of(s -> s.queueCapacity(1), s -> s.coreSize(2), s -> s.maxSize(2));
  }

  @ParameterizedTest
  @MethodSource("moreRoom")
  void moreRoomReleasesABlockedSubmitter(Consumer<LiveSettings> change) throws Exception {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool);
    Caller<Future<?>> submitter = blockedIn(() -> pool.submit(NOTHING));

    pool.reconfigure(change);

    assertThat(submitter.result()).isNotCancelled();
  }

  @Test
  void switchToThreadsFirstStartsThreadsOnWaitingTasks() {
    ThreadPool pool = start(builder(1, 10).maxSize(3));
    Gate gate = gate();
    upTo(3).forEach(i -> pool.execute(gate));
    pool.reconfigure(settings -> settings.growth(Growth.THREADS_FIRST));
    gate.awaitArrivals(3);
  }

  @Test
  void idleThreadsFollowANewKeepAliveAndCoreTimeout() throws Exception {
    ThreadPool pool = start(builder(1, 0).maxSize(3).keepAlive(LONG));
    occupy(pool, 3).open();
    awaitIdle(pool);

    pool.reconfigure(settings -> settings.keepAlive(SHORT));
    awaitPoolSize(pool, 1);
    pool.reconfigure(settings -> settings.allowCoreThreadTimeout(true));
    awaitPoolSize(pool, 0);
  }

  @Test
  void policyChangesInAnyDirection() {
    ThreadPool pool = start(builder(1, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool);

    pool.reconfigure(settings -> settings.blockTimeout(Duration.ZERO));
    assertRefused(() -> pool.execute(NOTHING));
    pool.reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.discard()));
    assertCancelled(pool.submit(NOTHING));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                pool.reconfigure(
                    settings -> settings.rejectionPolicy(RejectionPolicy.discardOldest())));
  }

  @Test
  void deadlinesApplyToTasksSubmittedAfterTheChange() throws Exception {
    ThreadPool pool = start(1, 10);
    Gate busy = occupy(pool);
    pool.execute(note("before"));
    pool.reconfigure(settings -> settings.queueTimeout(LONG));
    pool.execute(note("patient"));

    pool.reconfigure(settings -> settings.queueTimeout(SHORT).runTimeout(SHORT));
    Future<?> hasty = pool.submit(note("hasty"));
    pool.reconfigure(settings -> settings.queueTimeout(null).runTimeout(null));
    pool.execute(note("after"));

    assertTimedOut(hasty, "queue-timeout");
    drain(pool);
    assertThat(ran).containsExactly("before", "patient", "after");
    assertThat(busy.wasInterrupted()).isFalse();
  }

  @Test
  void timesCanBeSwitchedOnAndOff() throws Exception {
    ThreadPool pool = start(1, 10);
    pool.reconfigure(
        settings ->
            settings.onWaitTime(nanos -> ran.add("wait")).onRunTime(nanos -> ran.add("run")));
    pool.execute(NOTHING);
    awaitIdle(pool);
    pool.reconfigure(settings -> settings.onWaitTime(null).onRunTime(null));
    pool.execute(NOTHING);
    drain(pool);
    assertThat(ran).containsExactly("wait", "run");
  }

  @Test
  void adoptResetsWhatTheBuilderLeavesUnset() {
    ThreadPool pool = start(builder(2, 5).maxSize(3).runTimeout(LONG));
    pool.reconfigure(settings -> FrameworkAccess.adopt(settings, builder().coreSize(4)));
    assertThat(pool.settings()).isEqualTo(FrameworkAccess.check(builder().coreSize(4), false));
  }

  @Test
  void schedulerKeepsItsOwnRules() {
    ScheduledThreadPool pool = startScheduler(1, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                pool.reconfigure(settings -> settings.rejectionPolicy(RejectionPolicy.discard())));
    pool.reconfigure(settings -> settings.queueCapacity(2));
    upTo(2).forEach(i -> pool.schedule(NOTHING, 1, HOURS));
    assertRefused(() -> pool.schedule(NOTHING, 1, HOURS));
  }

  @Test
  void terminatedPoolStartsNoThread() throws Exception {
    ThreadPool pool = start(builder(1, 1).prestart(true));
    drain(pool);
    pool.reconfigure(settings -> settings.coreSize(4));
    assertThat(pool.stats().poolSize()).isZero();
    assertThat(pool.isTerminated()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void resizingUnderLoadLosesNoTask(Variant variant) throws Exception {
    ThreadPool pool =
        start(variant.configure(builder(2, 8)).rejectionPolicy(RejectionPolicy.block(LONG)));
    Random random = new Random(1);
    Caller<Object> producer =
        inBackground(
            Executors.callable(
                () -> upTo(1_000).forEach(i -> variant.executor(pool).execute(note(i)))));

    eventually(
        () -> {
          pool.reconfigure(
              s ->
                  s.coreSize(random.nextInt(3))
                      .maxSize(2 + random.nextInt(4))
                      .queueCapacity(random.nextInt(20)));
          assertThat(producer.hasReturned()).isTrue();
        });

    producer.result();
    drain(pool);
    assertThat(ran).hasSize(1_000).doesNotHaveDuplicates();
  }
}
