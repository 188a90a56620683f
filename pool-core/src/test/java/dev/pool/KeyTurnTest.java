package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.internal.queue.TaskQueue;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A worker stays with a busy key, but not for long while other work waits. */
class KeyTurnTest extends PoolFixture {
  /** Leaves one of two threads to run all tasks, once the gate opens. */
  private Gate holdBothThreads(ThreadPool pool) {
    occupy(pool);
    return occupy(pool.forKey("hot"));
  }

  /** Takes longer than any quick task. */
  private Runnable slow(Object label) {
    return () -> {
      for (long start = System.nanoTime(); System.nanoTime() - start < 100_000; ) {
        Thread.onSpinWait();
      }
      ran.add(label);
    };
  }

  private int longestRun() {
    int longest = 0;
    int run = 0;
    Object last = null;
    for (Object label : ran) {
      run = label.equals(last) ? run + 1 : 1;
      last = label;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  @Test
  void busyKeyRunsAtMost64TasksInARowWhileOthersWait() throws Exception {
    ThreadPool pool = start(2, -1);
    Gate gate = holdBothThreads(pool);
    Future<?> end = null;
    for (int unused : upTo(10_000)) {
      pool.forKey("hot").execute(note("hot"));
      end = pool.forKey("other").submit(note("other"));
    }
    // There is always an unkeyed task in the queue, too.
    pool.execute(
        new Runnable() {
          @Override
          public void run() {
            ran.add("plain");
            if (pool.stats().queueSize() > 0) {
              pool.execute(this);
            }
          }
        });

    gate.open();
    resultOf(end);

    assertThat(longestRun()).isBetween(1, 64);
  }

  @Test
  void slowTasksTakeTurnsOneByOne() throws Exception {
    ThreadPool pool = start(2, -1);
    Gate gate = holdBothThreads(pool);
    Future<?> end = null;
    for (int unused : upTo(20)) {
      pool.forKey("other").execute(slow("other"));
      end = pool.forKey("hot").submit(slow("hot"));
    }

    gate.open();
    resultOf(end);

    assertThat(ran).hasSize(40);
    assertThat(longestRun()).isOne();
  }

  @Test
  void keyWhoseTasksTurnSlowGivesWayWithinEight() throws Exception {
    ThreadPool pool = start(2, -1);
    Gate gate = holdBothThreads(pool);
    Future<?> end = null;
    for (int task : upTo(2_000)) {
      pool.forKey("hot").execute(task % 100 < 80 ? NOTHING : slow("hot"));
    }
    for (int unused : upTo(130_000)) {
      end = pool.forKey("other").submit(note(new Object()));
    }

    gate.open();
    resultOf(end);

    assertThat(longestRun()).isBetween(1, 8);
  }

  @Test
  void keyDoesNotPassAHigherPriority() throws Exception {
    ThreadPool pool = start(builder(2, -1).queueOrder(QueueOrder.PRIORITY));
    Gate gate = holdBothThreads(pool);
    PoolView hot = pool.forKey("hot");
    PoolView urgent = pool.withPriority(1);
    upTo(200).forEach(task -> hot.execute(note(task)));
    Future<?> last = hot.submit(NOTHING);
    List<Future<?>> before = upTo(5).stream().<Future<?>>map(i -> urgent.submit(note(-1))).toList();

    gate.open();
    resultOf(last);

    assertThat(before).allMatch(Future::isDone);
    assertThat(ran).startsWith(-1, -1, -1, -1, -1, 0);
  }

  @Test
  void executedAndSubmittedTasksOfAKeyKeepOneOrder() throws Exception {
    ThreadPool pool = start(2, -1);
    PoolView key = pool.forKey("key");
    for (int task : upTo(20_000)) {
      if (task % 300 == 299) {
        key.submit(note(task));
      } else {
        key.execute(note(task));
      }
    }
    awaitIdle(pool);
    assertThat(List.copyOf(ran)).isEqualTo(upTo(20_000));
    assertThat(pool.stats().completedCount()).isEqualTo(20_000);
  }

  @Test
  void executedTaskThatFollowsAnotherCannotWaitForItsOwnKey() throws Exception {
    ThreadPool pool = start(2, -1);
    PoolView key = pool.forKey("key");
    Gate gate = occupy(key);
    key.execute(() -> key.submitCompletable(noting("later")).join());
    gate.open();
    awaitIdle(pool);
    assertThat(failures).singleElement().asString().contains("behind the key");
    assertThat(ran).containsExactly("later");
  }

  @Test
  void shutdownNowReturnsTheTasksOfAllKeysByArrival() {
    ThreadPool pool = start(2, -1);
    upTo(2).forEach(key -> occupy(pool.forKey(key)));
    List<Runnable> tasks = upTo(1_000).stream().map(this::note).toList();
    upTo(1_000).forEach(task -> pool.forKey(task % 2).execute(tasks.get(task)));
    assertThat(pool.shutdownNow()).isEqualTo(tasks);
  }

  @Test
  void slowListenerDoesNotHoldTheKeysNextTask() throws Exception {
    Gate inListener = gate();
    Gate first = gate();
    PoolListener listener =
        new PoolListener() {
          @Override
          public void afterExecute(Runnable task, Throwable failure) {
            if (task == first) {
              inListener.run();
            }
          }
        };
    PoolView key = start(builder(2, 10).listener(listener)).forKey("key");
    key.execute(first);
    Future<?> next = key.submit(NOTHING);

    first.open();

    resultOf(next);
    inListener.awaitArrival();
  }

  @Test
  void workerThatWaitsBehindOtherCallersLendsItsPlaceOnceTheKeyIsFree() throws Exception {
    ThreadPool pool = start(builder(2, 2).rejectionPolicy(RejectionPolicy.block(LONG)));
    PoolView key = pool.forKey("key");
    Gate busyKey = occupy(key);
    Gate beforeCall = gate();
    CountDownLatch calling = new CountDownLatch(1);
    Future<?> parent =
        pool.submit(
            () -> {
              beforeCall.run();
              calling.countDown();
              key.execute(note("child"));
            });
    Thread worker = beforeCall.awaitArrival();
    upTo(2).forEach(unused -> pool.execute(gate()));
    // So the next place that is freed helps nobody, as if a newcomer had been quicker.
    pool.reconfigure(settings -> settings.queueCapacity(1));
    upTo(20).forEach(unused -> blockedIn(() -> key.submit(NOTHING)));
    beforeCall.open();
    calling.await();
    awaitParked(worker);

    busyKey.open();

    resultOf(parent);
    eventually(() -> assertThat(ran).containsExactly("child"));
  }

  @Test
  void handlerThatHearsOfAFailedStartCanUseTheSameKey() throws Exception {
    AtomicReference<PoolView> key = new AtomicReference<>();
    AtomicBoolean failed = new AtomicBoolean();
    ThreadFactory failsOnce =
        work -> {
          if (!failed.getAndSet(true)) {
            throw boom;
          }
          return new Thread(work);
        };
    ThreadPool pool =
        start(
            builder(1, 10)
                .threadFactory(failsOnce)
                .uncaughtExceptionHandler((thread, failure) -> key.get().execute(note("second"))));
    key.set(pool.forKey("key"));

    resultOf(inBackground(() -> key.get().submit(note("first"))).result());

    awaitIdle(pool);
    assertThat(ran).containsExactly("first", "second");
  }

  /** An idle worker naps while the queue makes quick progress. */
  @Test
  void cancelsBehindAKeyDoNotPassForWorkersThatKeepUp() {
    ThreadPool pool = start(1, -1);
    PoolView key = pool.forKey("key");
    occupy(key);
    pool.execute(NOTHING);
    TaskQueue queue = (TaskQueue) assertThat(pool.engine).extracting("queue").actual();
    long before = queue.progress();

    upTo(100).forEach(unused -> key.submit(NOTHING).cancel(false));

    assertThat(queue.progress()).isEqualTo(before);
  }
}
