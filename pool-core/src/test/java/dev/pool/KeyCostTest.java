package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What keys cost does not grow faster than the job. Each test counts, and none takes a time. */
class KeyCostTest extends PoolFixture {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** All have one hash. */
  private record Colliding(int id, AtomicLong asked) implements Comparable<Colliding> {
    @Override
    public int hashCode() {
      return 1;
    }

    @Override
    public boolean equals(Object other) {
      asked.incrementAndGet();
      return other instanceof Colliding key && key.id == id;
    }

    @Override
    public int compareTo(Colliding other) {
      asked.incrementAndGet();
      return Integer.compare(id, other.id);
    }
  }

  @Test
  void comparableKeysWithOneHashAreFoundByHalving() throws Exception {
    int keys = 4_096;
    ThreadPool pool = start(1, -1);
    occupy(pool);
    AtomicLong asked = new AtomicLong();
    for (int task : upTo(2 * keys)) {
      pool.forKey(new Colliding(task / 2, asked)).execute(note(task));
    }
    assertThat(asked.getAndSet(0)).isLessThan(2L * keys * 100);

    drain(pool);
    assertThat(asked).as("questions after the submissions").hasValue(0);
    // Each second task has found its key's line, and so has gone to the back.
    assertThat(ran.stream().limit(keys)).allMatch(task -> (int) task % 2 == 0);
    assertThat(ran).hasSize(2 * keys);
  }

  @ParameterizedTest(name = "{0} keys, at most {1} tasks of each")
  @CsvSource({"200, -1", "1, -1", "5, -1", "1, 200"})
  void freedPlaceWakesFewOfTheBlockedCallers(int keys, int perKey) throws Exception {
    int callers = 200;
    ThreadPool pool =
        start(
            builder(1, perKey < 0 ? callers : -1)
                .queueCapacityPerKey(perKey)
                .rejectionPolicy(RejectionPolicy.block(LONG)));
    occupy(pool.forKey(0));
    List<Future<?>> waiting = new ArrayList<>();
    upTo(callers).forEach(unused -> waiting.add(pool.forKey(0).submit(NOTHING)));
    AtomicLong sleeps = new AtomicLong();
    List<Caller<Long>> blocked = new ArrayList<>();
    for (int caller : upTo(callers)) {
      blocked.add(
          blockedIn(
              () -> {
                pool.forKey(caller % keys).execute(NOTHING);
                long id = Thread.currentThread().getId();
                return sleeps.addAndGet(THREADS.getThreadInfo(id).getWaitedCount());
              }));
    }

    for (int freed : upTo(callers)) {
      waiting.get(freed).cancel(false);
      eventually(() -> assertThat(blocked).filteredOn(Caller::hasReturned).hasSize(freed + 1));
    }

    assertThat(sleeps).hasValueLessThan(20L * callers);
  }

  @Test
  void freeThreadGoesToACallerThatCanUseIt() throws Exception {
    ThreadPool pool = start(builder(2, 0).rejectionPolicy(RejectionPolicy.block(LONG)));
    Gate busyKey = occupy(pool.forKey("busy"));
    Gate other = occupy(pool);
    List<Caller<Future<?>>> behindTheKey = new ArrayList<>();
    upTo(10).forEach(i -> behindTheKey.add(blockedIn(() -> pool.forKey("busy").submit(NOTHING))));
    Caller<Future<?>> last = blockedIn(() -> pool.forKey("free").submit(NOTHING));

    other.open();
    resultOf(last.result());

    assertThat(behindTheKey).noneMatch(Caller::hasReturned);
    busyKey.open();
    for (Caller<Future<?>> caller : behindTheKey) {
      resultOf(caller.result());
    }
  }

  @ParameterizedTest
  @EnumSource
  void evictionDoesNotListTheTasksBehindKeys(QueueOrder order) {
    int capacity = 20_000;
    int evictions = 500;
    ThreadPool pool =
        start(
            builder(1, capacity)
                .queueOrder(order)
                .rejectionPolicy(RejectionPolicy.discardOldest()));
    occupy(pool);
    Queue<Future<?>> byAge = new ArrayDeque<>();
    upTo(capacity + 1).forEach(task -> byAge.add(pool.forKey(task % 10).submit(NOTHING)));

    long before = THREADS.getCurrentThreadAllocatedBytes();
    for (int task = 0; task < evictions; task++) {
      pool.forKey(task % 10).execute(NOTHING);
    }
    long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;

    assertThat(bytes / evictions).as("bytes for each eviction").isLessThan(capacity / 2);
    assertThat(byAge.stream().limit(evictions + 1)).allMatch(Future::isCancelled);
    assertThat(byAge.stream().skip(evictions + 1)).noneMatch(Future::isDone);
  }

  @ParameterizedTest
  @EnumSource
  void evictionFindsTheOldestAgainAfterALongPause(QueueOrder order) {
    ThreadPool pool =
        start(builder(1, 3).queueOrder(order).rejectionPolicy(RejectionPolicy.discardOldest()));
    PoolView key = pool.forKey("key");
    occupy(key);
    List<Future<?>> early = upTo(4).stream().<Future<?>>map(i -> key.submit(NOTHING)).toList();
    early.get(3).cancel(false);
    upTo(10_000).forEach(unused -> key.submit(NOTHING).cancel(false));

    upTo(2).forEach(unused -> pool.execute(NOTHING));

    assertThat(early).map(Future::isCancelled).containsExactly(true, true, false, true);
  }
}
