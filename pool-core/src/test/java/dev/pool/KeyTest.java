package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tasks with equal keys run one at a time, in order. */
class KeyTest extends PoolFixture {
  @ParameterizedTest
  @MethodSource("policies")
  void noPolicyBreaksAKeysOrder(RejectionPolicy policy) throws Exception {
    ThreadPool pool = start(builder(3, 8).rejectionPolicy(policy));
    Callable<Object> producer =
        () -> {
          PoolView key = pool.forKey(Thread.currentThread());
          AtomicInteger last = new AtomicInteger(-1);
          for (int i : upTo(500)) {
            try {
              key.execute(
                  () -> {
                    assertThat(last.getAndSet(Integer.MAX_VALUE)).isLessThan(i);
                    ran.add(i);
                    last.set(i);
                  });
            } catch (RejectedExecutionException e) {
              ran.add(e);
            }
          }
          return null;
        };

    for (Caller<Object> caller : upTo(4).stream().map(i -> inBackground(producer)).toList()) {
      caller.result();
    }

    drain(pool);
    assertThat(failures).isEmpty();
    assertThat(ran.size() + pool.stats().droppedCount()).isEqualTo(2_000);
  }

  @Test
  void equalKeysWaitForEachOtherAndCountAsQueued() throws Exception {
    ThreadPool pool = start(4, 2);
    occupy(pool.forKey(List.of(1)));
    pool.forKey(new ArrayList<>(List.of(1))).execute(note(1));
    pool.forKey(List.of(1)).execute(note(2));

    assertRefused(() -> pool.forKey(List.of(1)).execute(note(3)));

    assertThat(pool.stats().queueSize()).isEqualTo(2);
    consistently(() -> assertThat(ran).isEmpty());
    drain(pool);
    assertThat(ran).containsExactly(1, 2);
  }

  @Test
  void differentKeysDoNotWaitThoughTheirHashesCollide() throws Exception {
    ThreadPool pool = start(2, 10);
    occupy(pool.forKey("Aa"));
    pool.forKey("Aa").execute(NOTHING);
    assertThat(resultOf(pool.forKey("BB").submit(() -> 1))).isEqualTo(1);
    assertThat(resultOf(pool.submit(() -> 2))).isEqualTo(2);
  }

  @Test
  void freeThreadTakesAnotherKeyThoughOneKeyFillsTheQueue() throws Exception {
    ThreadPool pool = start(2, 1);
    occupy(pool.forKey("hot"));
    pool.forKey("hot").execute(NOTHING);
    for (int i : upTo(50)) {
      assertThat(resultOf(pool.forKey(i).submit(() -> i))).isEqualTo(i);
    }
  }

  @ParameterizedTest
  @EnumSource
  void keysUseEveryThread(Growth growth) {
    ThreadPool pool =
        start(builder(growth == Growth.THREADS_FIRST ? 0 : 6, 100).maxSize(6).growth(growth));
    Gate gate = gate();
    upTo(18).forEach(i -> pool.forKey(i / 3).execute(gate));
    gate.awaitArrivals(6);
    assertThat(pool.stats().queueSize()).isEqualTo(12);
  }

  @Test
  void hotKeyDoesNotStarveOthers() throws Exception {
    ThreadPool pool = start(1, 1_000);
    occupy(pool.forKey("hot"));
    upTo(500).forEach(i -> pool.forKey("hot").execute(note(i)));
    pool.forKey("cold").execute(note("cold"));
    pool.execute(note("plain"));
    drain(pool);
    assertThat(ran.stream().limit(50)).contains("cold", "plain");
  }

  @Test
  void idleKeyHoldsNoMemory() throws Exception {
    ThreadPool pool = start(builder(1, 1).rejectionPolicy(RejectionPolicy.discard()));
    List<Reference<Object>> keys = new ArrayList<>();
    Supplier<PoolView> newKey =
        () -> {
          Object key = new Object();
          keys.add(new WeakReference<>(key));
          return pool.forKey(key);
        };
    resultOf(newKey.get().submit(NOTHING));
    occupy(pool);
    newKey.get().submit(NOTHING).cancel(false);
    pool.execute(NOTHING);
    assertCancelled(newKey.get().submit(NOTHING));

    afterCollection(() -> assertThat(keys).allMatch(key -> key.refersTo(null)));
  }

  @Test
  void keyGoesOnAfterAFailureOrACancel() throws Exception {
    ThreadPool pool = start(1, 10);
    occupy(pool);
    PoolView key = pool.forKey("key");
    Future<?> head = key.submit(note("head"));
    key.execute(this::explode);
    Future<?> middle = key.submit(note("middle"));
    key.execute(note("tail"));

    middle.cancel(false);
    head.cancel(false);

    assertThat(pool.stats().queueSize()).isEqualTo(2);
    drain(pool);
    assertThat(ran).containsExactly("tail");
    assertThat(failures).containsExactly(boom);
  }

  @Test
  void cancelledTaskKeepsItsKeyUntilItReturns() throws Exception {
    ThreadPool pool = start(2, 10);
    Gate stubborn = stubbornGate();
    Future<String> running = pool.forKey("key").submitCompletable(stubborn::pass);
    Future<?> next = pool.forKey("key").submit(NOTHING);
    stubborn.awaitArrival();

    running.cancel(true);

    consistently(() -> assertThat(next).isNotDone());
    stubborn.open();
    resultOf(next);
  }

  @Test
  void underCallerRunsAKeyedTaskWaitsForRoom() throws Exception {
    ThreadPool pool = start(builder(1, 1).rejectionPolicy(RejectionPolicy.callerRuns()));
    PoolView key = pool.forKey("key");
    Gate busy = occupy(key);
    key.execute(NOTHING);
    Caller<Future<Thread>> submitter = blockedIn(() -> key.submit(Thread::currentThread));

    pool.reconfigure(settings -> settings.blockTimeout(SHORT));
    assertRefused(() -> key.execute(NOTHING));
    busy.open();

    assertThat(resultOf(submitter.result())).isSameAs(busy.awaitArrival());
  }

  @Test
  void withoutAQueueABusyKeyIsRefused() {
    ThreadPool pool = start(2, 0);
    occupy(pool.forKey("key"));
    assertRefused(() -> pool.forKey("key").execute(NOTHING));
    occupy(pool.forKey("other"));
  }

  @Test
  void evictionTakesTheOldestWhetherItWaitsForAKeyOrAThread() throws Exception {
    ThreadPool pool = start(builder(1, 2).rejectionPolicy(RejectionPolicy.discardOldest()));
    occupy(pool.forKey("key"));
    Future<?> behindItsKey = pool.forKey("key").submit(note(1));
    pool.forKey("other").execute(note(2));
    pool.execute(note(3));

    assertCancelled(behindItsKey);
    drain(pool);
    assertThat(ran).containsExactly(2, 3);
  }

  @Test
  void taskMayAddToItsOwnKey() throws Exception {
    ThreadPool pool = start(4, 10);
    PoolView key = pool.forKey("key");
    key.execute(
        () -> {
          key.execute(note("child"));
          ran.add("parent");
        });
    awaitIdle(pool);
    assertThat(ran).containsExactly("parent", "child");
  }

  @Test
  void keyWhoseHashThrowsHarmsOnlyItsSubmitter() throws Exception {
    record Broken(RuntimeException failure) {
      @Override
      public int hashCode() {
        throw failure;
      }
    }
    ThreadPool pool = start(1, 1);
    occupy(pool);

    assertThatThrownBy(() -> pool.forKey(new Broken(boom)).execute(NOTHING)).isSameAs(boom);

    pool.forKey("key").execute(note("fine"));
    drain(pool);
    assertThat(ran).containsExactly("fine");
  }

  @Test
  void keyThatItsTaskChangesStrandsNoTask() throws Exception {
    ThreadPool pool = start(1, 10);
    List<Integer> mutable = new ArrayList<>();
    Gate busy = occupy(pool);
    pool.forKey(mutable).execute(() -> mutable.add(1));
    pool.forKey(mutable).execute(note("next"));
    busy.open();
    awaitIdle(pool);
    mutable.clear();

    inBackground(() -> pool.forKey(List.of()).submit(note("later")).get()).result();

    assertThat(ran).containsExactly("next", "later");
  }
}
