package dev.pool.evidence;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.DropReason;
import dev.pool.PoolBuilder;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ScheduledThreadPool;
import dev.pool.TaskGroup;
import dev.pool.ThreadPool;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;

/** Work that runs out of a small heap if the pool keeps even a little of each task. */
enum MemoryLoad {
  TEN_MILLION_CANCELS_BEHIND_A_WAITING_TASK {
    @Override
    void run() throws Exception {
      // At four bytes each, ten million dead slots would still fit, so the heap is mostly full.
      List<byte[]> ballast = new ArrayList<>();
      while (ballast.size() < 400) {
        ballast.add(new byte[100_000]);
      }
      cancelBehindAWaitingTask(builder(), 10_000_000, pool -> pool.submit(MemoryLoad::nothing));
      assertThat(ballast).hasSize(400);
    }
  },

  CANCELS_WITH_KEY_PRIORITY_AND_DEADLINE {
    @Override
    void run() throws Exception {
      cancelBehindAWaitingTask(
          builder().queueOrder(QueueOrder.PRIORITY).queueTimeout(Duration.ofHours(1)),
          2_000_000,
          pool -> pool.forKey(new Object()).withPriority(1).submitCompletable(() -> "never"));
    }
  },

  TEN_MILLION_FAILURES_THAT_NOBODY_READS {
    @Override
    void run() {
      LongAdder reports = new LongAdder();
      ThreadPool pool =
          builder().uncaughtExceptionHandler((thread, failure) -> reports.increment()).build();
      try (pool) {
        for (int i = 0; i < 10_000_000; i++) {
          pool.submit(MemoryLoad::fail);
        }
      }
      assertThat(pool.stats().failedCount()).isEqualTo(10_000_000);
      assertThat(reports.sum()).isEqualTo(10_000_000);
    }
  },

  A_THOUSAND_POOLS_WITH_THE_LARGEST_QUEUE {
    @Override
    void run() {
      List<ThreadPool> pools = new ArrayList<>();
      while (pools.size() < 1_000) {
        PoolBuilder builder = builder().queueCapacity(Integer.MAX_VALUE - 1);
        pools.add(builder.build());
        pools.add(builder.buildScheduled());
        pools.add(builder.queueOrder(QueueOrder.PRIORITY).build());
        pools.add(builder.buildScheduled());
      }
      assertThat(pools).allMatch(pool -> pool.stats().queueRemaining() == Integer.MAX_VALUE - 1);
    }
  },

  CANCELLED_TIMERS {
    @Override
    void run() {
      try (ScheduledThreadPool pool = builder().buildScheduled()) {
        Future<?> pending = pool.schedule(MemoryLoad::nothing, 1, HOURS);
        for (int i = 0; i < 2_000_000; i++) {
          pool.schedule(MemoryLoad::nothing, 2 + i % 1_000, HOURS).cancel(false);
          pool.scheduleAtFixedRate(MemoryLoad::nothing, 2, 1, HOURS).cancel(false);
        }
        assertThat(pool.stats().timerCount()).isEqualTo(1);
        pending.cancel(false);
      }
    }
  },

  TEN_MILLION_ROWS_PAST_ONE_THAT_IS_STUCK {
    @Override
    void run() {
      int rows = 10_000_000;
      byte[] stuck = new byte[100];
      Iterable<byte[]> input =
          () -> Stream.iterate(stuck, last -> new byte[100]).limit(rows).iterator();
      CountDownLatch others = new CountDownLatch(rows - 1);
      try (ThreadPool pool = builder().maxSize(2).queueCapacity(-1).build()) {
        pool.forEach(
            input,
            row -> {
              if (row == stuck) {
                others.await();
              }
              others.countDown();
            });
        assertThat(pool.stats().completedCount()).isEqualTo(rows);
      }
    }
  },

  FIVE_MILLION_FORKS_IN_ONE_GROUP {
    @Override
    void run() {
      try (ThreadPool pool = builder().build();
          TaskGroup group = pool.group()) {
        for (int i = 0; i < 5_000_000; i++) {
          group.fork(() -> new byte[100]);
        }
        group.join();
        assertThat(pool.stats().completedCount()).isEqualTo(5_000_000);
      }
    }
  },

  MANY_KEYS_AT_ONCE_THEN_NONE {
    @Override
    void run() throws Exception {
      try (ThreadPool pool = builder().queueCapacity(-1).build()) {
        assertThat(pool.submit(MemoryLoad::heapInUse).get() > 0).isTrue(); // Loads the classes.
        long before = heapInUse();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        pool.execute(gate::join);
        for (int key = 0; key < 120_000; key++) {
          pool.forKey(key).execute(MemoryLoad::nothing);
        }
        gate.complete(null);
        assertThat(pool.awaitIdle(Duration.ofHours(1))).isTrue();
        long kept = heapInUse() - before;
        assertThat(kept).as("bytes kept").isLessThan(120_000 * 4);
      }
    }
  },

  IDLE_KEYS {
    @Override
    void run() {
      ThreadPool pool = builder().build();
      try (pool) {
        for (int key = 0; key < 3_000_000; key++) {
          pool.forKey(key).execute(MemoryLoad::nothing);
        }
      }
      assertThat(pool.stats().completedCount()).isEqualTo(3_000_000);
    }
  };

  abstract void run() throws Exception;

  public static void main(String[] name) throws Exception {
    valueOf(name[0]).run();
  }

  private static PoolBuilder builder() {
    return ThreadPool.builder("memory")
        .maxSize(1)
        .daemon(true)
        .rejectionPolicy(RejectionPolicy.block(Duration.ofDays(1)));
  }

  private static void cancelBehindAWaitingTask(
      PoolBuilder builder, int cancels, Function<ThreadPool, Future<?>> submit) throws Exception {
    ThreadPool pool = builder.queueCapacity(2).rejectionPolicy(RejectionPolicy.abort()).build();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    pool.execute(gate::join);
    Future<String> waiting = pool.submit(() -> "ran");
    for (int i = 0; i < cancels; i++) {
      submit.apply(pool).cancel(false);
    }
    gate.complete(null);
    assertThat(waiting.get()).isEqualTo("ran");
    assertThat(pool.stats().droppedCount(DropReason.CANCELLED)).isEqualTo(cancels);
  }

  private static long heapInUse() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(part -> part.getType() == MemoryType.HEAP)
        .mapToLong(part -> part.getCollectionUsage().getUsed())
        .sum();
  }

  private static void nothing() {}

  private static void fail() {
    throw new Unread();
  }

  /** Has no stack trace, since writing ten million would be most of the work. */
  private static final class Unread extends RuntimeException {
    Unread() {
      super("Nobody reads this.", null, false, false);
    }
  }
}
