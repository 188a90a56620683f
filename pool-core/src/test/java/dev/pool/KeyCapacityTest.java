package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyCapacityTest extends PoolFixture {
  private static final RejectionPolicy BLOCK = RejectionPolicy.block(LONG);
  private static final RejectionPolicy EVICT = RejectionPolicy.discardOldest();

  private PoolBuilder limited(int threads, int perKey, RejectionPolicy policy) {
    return builder(threads, 100).queueCapacityPerKey(perKey).rejectionPolicy(policy);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fullKeyIsRefusedAndOthersAreNot(boolean scheduler) throws Exception {
    PoolBuilder settings = limited(1, 2, RejectionPolicy.abort());
    ThreadPool pool = track(scheduler ? settings.buildScheduled() : settings.build());
    PoolView flood = pool.forKey("secret");
    occupy(flood);
    flood.execute(note(1));
    flood.execute(note(2));

    assertThatThrownBy(() -> flood.execute(note(3)))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContainingAll(name, "queue-capacity-per-key (2 of 2)")
        .hasMessageNotContaining("secret");
    pool.forKey("other").execute(note("other"));
    pool.execute(note("plain"));

    assertThat(pool.stats().rejectedCount()).isOne();
    assertThat(pool.stats().queueRemaining()).isEqualTo(96);
    drain(pool);
    assertThat(ran).containsExactly("other", "plain", 1, 2);
  }

  @Test
  void fullQueueIsNotBlamedOnTheKey() {
    ThreadPool pool = start(builder(1, 1).queueCapacityPerKey(2));
    occupy(pool);
    pool.forKey("key").execute(NOTHING);
    assertThatThrownBy(() -> pool.forKey("key").execute(NOTHING))
        .hasMessageContaining("the queue is full (1 of 1)")
        .hasMessageNotContaining("per-key");
  }

  @Test
  void queuedLeaderCountsAndACancelMakesRoom() {
    ThreadPool pool = start(limited(1, 1, RejectionPolicy.abort()).maxSize(4));
    occupy(pool);
    PoolView key = pool.forKey("key");
    Future<?> leader = key.submit(NOTHING);
    assertRefused(() -> key.execute(NOTHING));
    assertThat(pool.stats().poolSize()).as("threads after one key's flood").isOne();
    leader.cancel(false);
    key.execute(NOTHING);
  }

  @Test
  void idlePoolTakesOneRunningTaskAndTheLimit() throws Exception {
    ThreadPool pool = start(limited(2, 1, RejectionPolicy.abort()).prestart(true));
    for (int round : upTo(200)) {
      Gate gate = gate();
      pool.forKey(round).execute(gate);
      Future<?> second = pool.forKey(round).submit(NOTHING);
      assertRefused(() -> pool.forKey(round).execute(NOTHING));
      gate.open();
      resultOf(second);
    }
  }

  @Test
  void discardDropsTheNewcomer() throws Exception {
    ThreadPool pool = start(limited(1, 1, RejectionPolicy.discard()));
    occupy(pool);
    pool.forKey("key").execute(note("first"));
    assertCancelled(pool.forKey("key").submit(note("second")));
    drain(pool);
    assertThat(ran).containsExactly("first");
    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isOne();
  }

  @ParameterizedTest
  @EnumSource(QueueOrder.class)
  void discardOldestEvictsWithinTheKey(QueueOrder order) throws Exception {
    ThreadPool pool = start(limited(1, 2, EVICT).queueOrder(order).queueCapacity(3));
    PoolView flood = pool.forKey("flood");
    occupy(flood);
    pool.forKey("other").execute(note("older"));
    Future<?> oldest = flood.submit(note(1));
    flood.execute(note(2));
    flood.execute(note(3));
    assertCancelled(oldest);
    assertThat(pool.stats().queueSize()).isEqualTo(3);
    drain(pool);
    assertThat(ran).containsExactly("older", 2, 3);
    assertThat(pool.stats().droppedCount(DropReason.EVICTED)).isOne();
  }

  @ParameterizedTest
  @CsvSource({"FIFO, 1", "FIFO, 3", "PRIORITY, 1", "PRIORITY, 3"})
  void floodedKeyKeepsItsTurn(QueueOrder order, int limit) throws Exception {
    ThreadPool pool = start(limited(1, limit, EVICT).queueOrder(order));
    occupy(pool);
    pool.forKey("flood").execute(note(-1));
    pool.execute(note("later"));
    upTo(1_000).forEach(label -> pool.forKey("flood").execute(note(label)));
    assertThat(pool.stats().queueSize()).isEqualTo(limit + 1);
    drain(pool);
    assertThat(ran).startsWith(1_000 - limit, "later").hasSize(limit + 1);
  }

  @Test
  void heirStartsByItsOwnPriority() throws Exception {
    ThreadPool pool = start(limited(1, 1, EVICT).queueOrder(QueueOrder.PRIORITY));
    occupy(pool);
    pool.forKey("key").withPriority(9).execute(note("evicted"));
    pool.execute(note("plain"));
    pool.forKey("key").withPriority(-1).execute(note("low"));
    drain(pool);
    assertThat(ran).containsExactly("plain", "low");
  }

  @Test
  void futureMadeElsewhereIsNotEvicted() {
    ThreadPool pool = start(limited(1, 1, EVICT));
    occupy(pool);
    pool.forKey("key").execute(new FutureTask<>(noting("foreign")));
    assertThatThrownBy(() -> pool.forKey("key").execute(NOTHING))
        .hasMessageContainingAll("queue-capacity-per-key", "Future made elsewhere");
  }

  @Test
  void loweredLimitKeepsWaitingTasksAndANewcomerCostsOne() throws Exception {
    ThreadPool pool = start(limited(1, -1, EVICT));
    occupy(pool);
    upTo(4).forEach(label -> pool.forKey("key").execute(note(label)));
    pool.reconfigure(settings -> settings.queueCapacityPerKey(1));
    pool.forKey("key").execute(note(4));
    assertThat(pool.shutdownNow()).hasSize(4).allSatisfy(Runnable::run);
    assertThat(ran).containsExactly(1, 2, 3, 4);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyTheCallersOfAFullKeyWait(boolean callerRuns) throws Exception {
    ThreadPool pool = start(limited(2, 1, callerRuns ? RejectionPolicy.callerRuns() : BLOCK));
    PoolView flood = pool.forKey("flood");
    Gate gate = occupy(flood);
    flood.execute(note(1));
    Caller<Future<?>> held = blockedIn(() -> flood.submit(note(2)));

    resultOf(pool.forKey("other").submit(note("other")));
    assertThat(held.hasReturned()).isFalse();
    gate.open();
    resultOf(held.result());
    assertThat(ran).containsExactly("other", 1, 2);
  }

  @Test
  void otherKeysDoNotWakeABlockedCaller() throws Exception {
    ThreadPool pool = start(limited(2, 1, BLOCK));
    occupy(pool.forKey("flood"));
    pool.forKey("flood").execute(NOTHING);
    CompletableFuture<Long> thread = new CompletableFuture<>();
    blockedIn(
        () -> {
          thread.complete(Thread.currentThread().getId());
          return pool.forKey("flood").submit(NOTHING);
        });
    for (int key : upTo(1_000)) {
      resultOf(pool.forKey(key).submit(NOTHING));
    }
    assertThat(ManagementFactory.getThreadMXBean().getThreadInfo(thread.get()).getWaitedCount())
        .isLessThan(50);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void everyBlockedCallerGetsInWhetherTheKeyOrTheQueueIsFull(int capacity) throws Exception {
    ThreadPool pool = start(limited(2, 1, BLOCK).queueCapacity(capacity));
    List<Caller<String>> callers = new ArrayList<>();
    for (int caller : upTo(12)) {
      callers.add(
          inBackground(
              () -> {
                upTo(200).forEach(label -> pool.forKey(caller % 3).execute(note(label)));
                return "done";
              }));
    }
    for (Caller<String> caller : callers) {
      caller.result();
    }
    drain(pool);
    assertThat(ran).hasSize(12 * 200);
  }

  @Test
  void raisedLimitLetsCallersInAndAShutdownRefusesTheRest() throws Exception {
    ThreadPool pool = start(limited(1, 1, BLOCK));
    PoolView key = pool.forKey("key");
    occupy(key);
    key.execute(NOTHING);
    Caller<Future<?>> first = blockedIn(() -> key.submit(NOTHING));
    pool.reconfigure(settings -> settings.queueCapacityPerKey(2));
    assertThat(first.result().isDone()).isFalse();

    Caller<Future<?>> second = blockedIn(() -> key.submit(NOTHING));
    pool.shutdown();
    assertThat(second.failure()).hasMessageContaining("shut down");
  }

  @Test
  void waitEndsWithTheBlockTimeoutOrTheTasksOwn() {
    ThreadPool pool = start(limited(1, 1, BLOCK));
    PoolView key = pool.forKey("key");
    occupy(key);
    key.execute(NOTHING);
    assertTimedOut(key.withTimeout(SHORT).submit(NOTHING), "its timeout");
    pool.reconfigure(settings -> settings.blockTimeout(SHORT));
    assertThatThrownBy(() -> key.execute(NOTHING))
        .hasMessageContainingAll("queue-capacity-per-key", "block-timeout");
  }

  @Test
  void taskDoesNotWaitForRoomBehindItself() {
    PoolView key = start(limited(2, 1, BLOCK)).forKey("key");
    Future<?> task = key.submit(() -> upTo(2).forEach(label -> key.execute(NOTHING)));
    assertThat(failureOf(task))
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("would wait for itself");
  }

  @Test
  void fanOutThatCouldNeverGetRoomFailsAtOnce() {
    PoolView key = start(limited(2, 1, BLOCK)).forKey("key");
    Future<?> behindItself =
        key.submit(
            () -> {
              key.execute(NOTHING);
              key.forEach(upTo(2), ran::add);
            });
    ThreadPool single = start(builder(1, 0).rejectionPolicy(BLOCK));
    Future<?> onOnlyThread = single.submit(() -> single.forEach(upTo(2), ran::add));
    assertThat(failureOf(behindItself))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("behind the key");
    assertThat(failureOf(onOnlyThread))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("only thread");
  }

  @Test
  void fanOutSlowsDownToTheLimitOfItsKey() {
    ThreadPool pool = start(limited(2, 2, RejectionPolicy.abort()));
    assertThat(pool.forKey("key").map(upTo(500), item -> item)).isEqualTo(upTo(500));
    assertThat(pool.stats().rejectedCount()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"2, -1", "100, 2"})
  void workersThatWaitForRoomKeepLendingWhileOutsidersRefillTheKey(int capacity, int perKey)
      throws Exception {
    RejectionPolicy block = RejectionPolicy.block(PATIENCE.dividedBy(2));
    ThreadPool pool = start(limited(2, perKey, block).queueCapacity(capacity));
    Runnable flood = () -> upTo(100).forEach(label -> pool.forKey("key").execute(note(label)));
    Gate bothRun = gate();
    List<Future<?>> tasks = new ArrayList<>();
    for (int worker = 1; worker <= 2; worker++) {
      tasks.add(
          pool.submit(
              () -> {
                bothRun.run();
                flood.run();
              }));
      bothRun.awaitArrivals(worker);
    }
    bothRun.open();
    flood.run();
    for (Future<?> task : tasks) {
      resultOf(task);
    }
    drain(pool);
    assertThat(ran).hasSize(300);
  }

  @Test
  void limitThatCannotActIsRefused() {
    for (PoolBuilder wrong :
        List.of(
            builder().queueCapacityPerKey(0),
            builder().queueCapacityPerKey(-2),
            builder().queueCapacityPerKey(1).queue(new LinkedBlockingQueue<>()))) {
      assertThatThrownBy(wrong::build)
          .isInstanceOf(InvalidSettingsException.class)
          .hasMessageContaining("queue-capacity-per-key (queueCapacityPerKey)");
    }
  }
}
