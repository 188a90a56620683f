package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the limit acts on a real pool. Which limit is found is the simulation's subject. */
class AdaptiveGrowthTest extends PoolFixture {
  private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

  private PoolBuilder adaptive() {
    return builder().growth(Growth.ADAPTIVE);
  }

  private static List<Integer> coreLimitAndMax(ThreadPool pool) {
    return List.of(pool.settings().coreSize(), pool.stats().limit(), pool.settings().maxSize());
  }

  @Test
  void startsAtEightWithinItsBounds() {
    int core = Math.min(PROCESSORS, 200);
    assertThat(coreLimitAndMax(start(adaptive()))).containsExactly(core, Math.max(core, 8), 200);
    assertThat(coreLimitAndMax(start(adaptive().maxSize(1)))).containsExactly(1, 1, 1);
    assertThat(coreLimitAndMax(start(adaptive().coreSize(0)))).containsExactly(0, 8, 200);
    assertThat(coreLimitAndMax(start(adaptive().coreSize(300)))).containsExactly(300, 300, 300);
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsHaveAHigherCeiling() {
    assertThat(start(adaptive().virtualThreads(true)).settings().maxSize()).isEqualTo(10_000);
  }

  @Test
  void otherPoolsShowTheirMaximumAsTheLimit() {
    PoolStats stats = start(builder(2, 10).maxSize(5)).stats();

    assertThat(stats.limit()).isEqualTo(5);
    assertThat(stats.limitReason()).isEqualTo("set by max-size");
  }

  @Test
  void threadsStartOnDemandAndRetire() throws Exception {
    ThreadPool pool = start(adaptive().coreSize(1).keepAlive(SHORT));
    assertThat(pool.stats().poolSize()).isZero();

    Gate gate = occupy(pool, 5);
    assertThat(pool.stats().poolSize()).isEqualTo(5);
    gate.open();

    awaitPoolSize(pool, 1);
    assertThat(pool.stats().limitReason()).isEqualTo("held at 8: no task waits for a thread");
  }

  @Test
  void aRaisedLimitStartsQueuedTasksButNeverPassesTheCeiling() {
    ThreadPool pool = start(adaptive().coreSize(1).maxSize(9));
    Gate gate = gate();
    upTo(12).forEach(i -> pool.execute(gate));

    gate.awaitArrivals(9);

    assertThat(pool.stats().limitReason()).startsWith("raised to 9: no task has ended");
    consistently(() -> assertThat(pool.stats().queueSize()).isEqualTo(3));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void growsUnderEveryPolicyWithoutRoomInTheQueue(RejectionPolicy policy) {
    ThreadPool pool =
        start(adaptive().coreSize(1).maxSize(9).queueCapacity(1).rejectionPolicy(policy));
    Gate gate = occupy(pool, 8);

    pool.execute(gate);

    gate.awaitArrivals(9);
  }

  @Test
  void aRaisedLimitLetsABlockedCallerIn() {
    RejectionPolicy block = RejectionPolicy.block(LONG);
    ThreadPool pool =
        start(adaptive().coreSize(1).maxSize(9).queueCapacity(0).rejectionPolicy(block));
    Gate gate = occupy(pool, 8);

    inBackground(() -> pool.submit(gate));

    gate.awaitArrivals(9);
  }

  @Test
  void aRefusalBelowTheCeilingNamesTheSettingThatHelps() {
    ThreadPool pool = start(adaptive().coreSize(1).queueCapacity(0));
    Gate gate = gate();

    assertThatThrownBy(() -> upTo(200).forEach(i -> pool.execute(gate)))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("Raise core-size or queue-capacity");
    assertThat(pool.stats().poolSize()).isBetween(8, pool.stats().limit());
  }

  @Test
  void reconfigureMovesTheLimitIntoTheNewBounds() {
    ThreadPool pool = start(builder(2, 10));

    pool.reconfigure(settings -> settings.growth(Growth.ADAPTIVE));
    assertThat(coreLimitAndMax(pool)).containsExactly(2, 8, 200);
    pool.reconfigure(settings -> settings.coreSize(20));
    assertThat(coreLimitAndMax(pool)).containsExactly(20, 20, 200);
    pool.reconfigure(settings -> settings.coreSize(1).maxSize(4));
    assertThat(coreLimitAndMax(pool)).containsExactly(1, 4, 4);
    pool.reconfigure(settings -> settings.growth(Growth.THREADS_FIRST).maxSize(50));
    assertThat(coreLimitAndMax(pool)).containsExactly(1, 50, 50);
  }

  @Test
  void aBusyPoolThatBecomesAdaptiveGrows() {
    ThreadPool pool = start(builder(2, 100));
    Gate gate = occupy(pool, 2);
    upTo(10).forEach(i -> pool.execute(gate));

    pool.reconfigure(settings -> settings.growth(Growth.ADAPTIVE).maxSize(9));

    gate.awaitArrivals(9);
  }

  @Test
  void aLimitOfOneIsNoReasonToRefuseANestedWait() throws Exception {
    ThreadPool pool = start(adaptive().maxSize(1));
    pool.reconfigure(settings -> settings.coreSize(1).maxSize(4));
    assertThat(pool.stats().limit()).isOne();

    assertThat(resultOf(pool.submit(() -> pool.submit(() -> "inner").get()))).isEqualTo("inner");
  }

  @Test
  void keysKeepTheirOrderWhileTheLimitMoves() {
    int keys = 64;
    ThreadPool pool = start(adaptive().coreSize(1).maxSize(24));
    List<AtomicInteger> next = upTo(keys).stream().map(key -> new AtomicInteger()).toList();
    AtomicInteger turn = new AtomicInteger();
    List<Integer> limits = new ArrayList<>(List.of(8));

    eventually(
        () -> {
          List<Future<Boolean>> inTurn = new ArrayList<>();
          for (int round = 0; round < 20; round++) {
            int number = turn.getAndIncrement();
            for (int key : upTo(keys)) {
              AtomicInteger counter = next.get(key);
              inTurn.add(pool.forKey(key).submit(() -> waitAndCount(counter) == number));
            }
          }
          for (Future<Boolean> each : inTurn) {
            ran.add(resultOf(each));
            if (pool.stats().limit() != limits.get(limits.size() - 1)) {
              limits.add(pool.stats().limit());
            }
          }
          assertThat(limits).hasSizeGreaterThan(6);
        });

    assertThat(ran).containsOnly(true);
    assertThat(pool.stats().largestPoolSize()).isLessThanOrEqualTo(24);
  }

  private static int waitAndCount(AtomicInteger counter) {
    LockSupport.parkNanos(2_000_000);
    return counter.getAndIncrement();
  }

  @Test
  void anIdlePoolKeepsNoThreadToSteerIt() throws Exception {
    ThreadPool pool = start(adaptive().coreSize(0).keepAlive(SHORT));
    resultOf(pool.submit(NOTHING));

    eventually(
        () ->
            assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains(name)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fanOutThatNeedsMoreThreadsThanTheFirstLimitGetsThem(boolean virtual) {
    assumeTrue(!virtual || Runtime.version().feature() >= 21);
    ThreadPool pool = start(adaptive().coreSize(1).maxSize(9).virtualThreads(virtual));
    CyclicBarrier allRun = new CyclicBarrier(9);

    assertThat(pool.map(upTo(9), item -> allRun.await())).hasSameElementsAs(upTo(9));
    assertThat(pool.stats().largestPoolSize()).isEqualTo(9);
  }
}
