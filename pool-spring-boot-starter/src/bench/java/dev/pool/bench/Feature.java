package dev.pool.bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.pool.PoolBuilder;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.threadly.concurrent.wrapper.KeyDistributedExecutor;

/** A feature of our pool, and what a user would build round another pool to get it. */
public enum Feature {
  NONE,
  KEYS,
  PRIORITIES,
  QUEUE_TIMEOUT,
  RUN_TIMEOUT,
  BLOCK,
  VIRTUAL_THREADS;

  /** Never reached: the suite times the keeping of a deadline, not the missing of one. */
  private static final Duration LIMIT = Duration.ofSeconds(30);

  PoolBuilder enable(PoolBuilder builder) {
    return switch (this) {
      case NONE, KEYS -> builder;
      case PRIORITIES -> builder.queueOrder(QueueOrder.PRIORITY);
      case QUEUE_TIMEOUT -> builder.queueTimeout(LIMIT);
      case RUN_TIMEOUT -> builder.runTimeout(LIMIT);
      case BLOCK -> builder.rejectionPolicy(RejectionPolicy.block(LIMIT));
      case VIRTUAL_THREADS -> builder.virtualThreads(true);
    };
  }

  /** Returns where the n-th task goes on our pool. */
  IntFunction<Executor> use(ThreadPool pool, int variety) {
    return switch (this) {
      case KEYS -> n -> pool.forKey(n % variety);
      case PRIORITIES -> n -> pool.withPriority(priority(n, variety));
      default -> always(pool);
    };
  }

  /** Returns where the n-th task goes on a peer. */
  IntFunction<Executor> imitate(Subject peer) {
    return switch (this) {
      case NONE -> always(peer.pool);
      case KEYS ->
          switch (peer.contender) {
            case THREADLY, THREADLY_FORK_JOIN -> keyDistributed(peer.pool, peer.variety);
            default -> sequentialPerKey(peer.pool, peer.variety);
          };
      case PRIORITIES -> ranked(peer.pool, peer.variety);
      case QUEUE_TIMEOUT -> always(withQueueTimer(peer.pool));
      case RUN_TIMEOUT -> always(withRunTimer(peer.pool));
      case BLOCK -> always(blocking(peer));
      case VIRTUAL_THREADS -> always(limited(peer.pool, peer.threads));
    };
  }

  static IntFunction<Executor> always(Executor executor) {
    return n -> executor;
  }

  /** Scatters the priorities, so that tasks do not arrive sorted. */
  private static int priority(int n, int variety) {
    return Math.floorMod(n * 7919, variety);
  }

  /** Keeps idle keys for ever, which saves the peer work that our pool does. */
  private static IntFunction<Executor> sequentialPerKey(Executor pool, int keys) {
    Map<Integer, Executor> byKey = new ConcurrentHashMap<>();
    Function<Integer, Executor> create = key -> MoreExecutors.newSequentialExecutor(pool);
    return n -> byKey.computeIfAbsent(n % keys, create);
  }

  private static IntFunction<Executor> keyDistributed(Executor pool, int keys) {
    KeyDistributedExecutor distributor = new KeyDistributedExecutor(pool);
    return n -> distributor.getExecutorForKey(n % keys);
  }

  private static IntFunction<Executor> ranked(Executor pool, int variety) {
    AtomicLong arrivals = new AtomicLong();
    return n ->
        task -> pool.execute(new Ranked(task, priority(n, variety), arrivals.incrementAndGet()));
  }

  private static Executor withQueueTimer(Executor pool) {
    ScheduledExecutorService timer = TimerBenchmarks.jdkScheduler(1);
    return task -> {
      Future<?> expiry = timer.schedule(() -> {}, LIMIT.toSeconds(), SECONDS);
      pool.execute(
          () -> {
            if (expiry.cancel(false)) {
              task.run();
            }
          });
    };
  }

  private static Executor withRunTimer(Executor pool) {
    ScheduledExecutorService timer = TimerBenchmarks.jdkScheduler(1);
    return task ->
        pool.execute(
            () -> {
              Future<?> alarm =
                  timer.schedule(Thread.currentThread()::interrupt, LIMIT.toSeconds(), SECONDS);
              task.run();
              alarm.cancel(false);
            });
  }

  private static Executor blocking(Subject peer) {
    if (peer.pool instanceof ThreadPoolExecutor jdk) {
      jdk.setRejectedExecutionHandler(
          (task, full) -> Uninterruptibles.putUninterruptibly(full.getQueue(), task));
      return jdk;
    }
    Semaphore room = new Semaphore(peer.capacity + peer.threads);
    return task -> {
      room.acquireUninterruptibly();
      peer.pool.execute(
          () -> {
            task.run();
            room.release();
          });
    };
  }

  private static Executor limited(Executor threadPerTask, int threads) {
    Semaphore running = new Semaphore(threads);
    return task ->
        threadPerTask.execute(
            () -> {
              running.acquireUninterruptibly();
              task.run();
              running.release();
            });
  }

  /** Sorts as our pool does: higher priority first, then by arrival. */
  private record Ranked(Runnable task, int priority, long arrival)
      implements Runnable, Comparable<Ranked> {
    @Override
    public void run() {
      task.run();
    }

    @Override
    public int compareTo(Ranked other) {
      return priority == other.priority
          ? Long.compare(arrival, other.arrival)
          : Integer.compare(other.priority, priority);
    }
  }
}
