package dev.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A queue in priority order. */
class PriorityTest extends PoolFixture {
  private ThreadPool busyPool(int capacity, RejectionPolicy policy) {
    ThreadPool pool =
        start(builder(1, capacity).queueOrder(QueueOrder.PRIORITY).rejectionPolicy(policy));
    occupy(pool);
    return pool;
  }

  private ThreadPool busyPool(int capacity) {
    return busyPool(capacity, RejectionPolicy.abort());
  }

  @Test
  void higherStartsFirstThroughEveryWayIn() throws Exception {
    ThreadPool pool = busyPool(10);
    pool.withPriority(Integer.MIN_VALUE).execute(note("lowest"));
    pool.withPriority(-1).submit(note("low"));
    pool.submit(note("plain"));
    pool.withPriority(0).submit(note("zero"), 1);
    pool.withPriority(-5).withPriority(1).submitCompletable(noting("high"));
    pool.withPriority(Integer.MAX_VALUE).submit(noting("highest"));
    drain(pool);
    assertThat(ran).containsExactly("highest", "high", "plain", "zero", "low", "lowest");
  }

  @Test
  void equalsKeepTheirOrderThoughSomeAreCancelled() throws Exception {
    ThreadPool pool = busyPool(3_000);
    int[] priorities = new Random(1).ints(3_000, -5, 5).toArray();
    List<Future<Integer>> futures =
        upTo(3_000).stream().map(i -> pool.withPriority(priorities[i]).submit(noting(i))).toList();
    upTo(1_000).forEach(i -> futures.get(3 * i).cancel(false));

    drain(pool);

    assertThat(List.copyOf(ran))
        .isEqualTo(
            upTo(3_000).stream()
                .filter(i -> i % 3 != 0)
                .sorted(Comparator.comparing(i -> -priorities[i]))
                .toList());
  }

  @Test
  void highPriorityDoesNotGetPastAFullQueue() {
    ThreadPool pool = busyPool(1);
    pool.execute(NOTHING);
    assertRefused(() -> pool.withPriority(9).execute(NOTHING));
  }

  @Test
  void evictionTakesTheOldestOfTheLowestPriority() throws Exception {
    ThreadPool pool = busyPool(3, RejectionPolicy.discardOldest());
    pool.withPriority(5).execute(note("high"));
    Future<?> evicted = pool.withPriority(1).submit(note("old low"));
    pool.withPriority(1).execute(note("new low"));

    pool.withPriority(3).execute(note("middle"));

    assertCancelled(evicted);
    drain(pool);
    assertThat(ran).containsExactly("high", "middle", "new low");
  }

  @Test
  void newcomerBelowEveryWaitingTaskIsItselfDiscarded() throws Exception {
    ThreadPool pool = busyPool(1, RejectionPolicy.discardOldest());
    pool.execute(note("plain"));

    assertCancelled(pool.withPriority(-1).submit(note("low")));
    assertRefused(() -> CompletableFuture.runAsync(NOTHING, pool.withPriority(-1)));

    drain(pool);
    assertThat(ran).containsExactly("plain");
    assertThat(pool.stats().droppedCount(DropReason.DISCARDED)).isEqualTo(1);
  }

  @Test
  void keyOrderOutranksPriority() throws Exception {
    ThreadPool pool = busyPool(10);
    pool.forKey("key").withPriority(1).execute(note("key, first"));
    pool.withPriority(9).forKey("key").execute(note("key, second"));
    pool.execute(note("plain"));
    pool.withPriority(5).forKey("other").execute(note("other"));
    drain(pool);
    assertThat(ran).containsExactly("other", "key, first", "key, second", "plain");
  }

  @Test
  void evictionFindsTheLowestPriorityBehindAKey() throws Exception {
    ThreadPool pool = busyPool(2, RejectionPolicy.discardOldest());
    pool.forKey("key").withPriority(5).execute(note("high"));
    pool.forKey("key").withPriority(1).execute(note("low"));
    pool.withPriority(3).execute(note("middle"));
    drain(pool);
    assertThat(ran).containsExactly("high", "middle");
  }

  @Test
  void priorityIsRefusedWhereItCouldNotAct() {
    ThreadPool fifo = start(1, 1);
    assertThatIllegalStateException()
        .isThrownBy(() -> fifo.withPriority(1))
        .withMessageContaining(name);
    assertThatIllegalStateException().isThrownBy(() -> fifo.forKey("key").withPriority(1));
  }
}
