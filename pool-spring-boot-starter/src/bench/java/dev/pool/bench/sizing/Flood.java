package dev.pool.bench.sizing;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.pool.Growth;
import dev.pool.PoolBuilder;
import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** One contender under a backlog that never ends: each task is replaced as it ends. */
final class Flood implements AutoCloseable {
  static final int CEILING = 200;
  private static final int BACKLOG = 1_000;

  final ThreadPool pool;
  volatile Runnable task;
  private final LongAdder successes = new LongAdder();
  private final LongAdder failures = new LongAdder();
  private final LongAdder runNanos = new LongAdder();
  private volatile boolean closed;

  private Flood(PoolBuilder builder, Runnable task) {
    this.task = task;
    pool =
        builder
            .rejectionPolicy(RejectionPolicy.discard())
            .stallAfter(Duration.ofHours(1))
            .uncaughtExceptionHandler((thread, counted) -> {})
            .build();
  }

  static PoolBuilder adaptivePool() {
    return ThreadPool.builder("adaptive").growth(Growth.ADAPTIVE);
  }

  static PoolBuilder fixedPool(int size) {
    return ThreadPool.builder("fixed").coreSize(size);
  }

  static Flood adaptive(Runnable task) {
    return new Flood(adaptivePool(), task).fill();
  }

  static Flood fixed(int size, Runnable task) {
    return new Flood(fixedPool(size), task).fill();
  }

  static Flood gradient2(Runnable task) {
    return limited(
        Gradient2Limit.newBuilder().initialLimit(8).minLimit(2).maxConcurrency(CEILING).build(),
        task);
  }

  static Flood vegas(Runnable task) {
    return limited(VegasLimit.newBuilder().initialLimit(8).maxConcurrency(CEILING).build(), task);
  }

  /** The limiter decides how many tasks run, on a pool that always has a thread for them. */
  private static Flood limited(Limit limit, Runnable task) {
    Flood flood = new Flood(fixedPool(CEILING), task);
    flood.admit(SimpleLimiter.newBuilder().limit(limit).build());
    return flood;
  }

  private Flood fill() {
    IntStream.range(0, BACKLOG).forEach(i -> pool.execute(this::runAndReplace));
    return this;
  }

  private void runAndReplace() {
    try {
      runTimed();
    } finally {
      if (!closed) {
        pool.execute(this::runAndReplace);
      }
    }
  }

  private void admit(Limiter<Void> limiter) {
    for (var permit = limiter.acquire(null);
        permit.isPresent() && !closed;
        permit = limiter.acquire(null)) {
      Limiter.Listener listener = permit.get();
      pool.execute(
          () -> {
            try {
              runTimed();
              listener.onSuccess();
            } catch (IllegalStateException overloaded) {
              listener.onDropped();
            }
            admit(limiter);
          });
    }
  }

  private void runTimed() {
    long start = System.nanoTime();
    LongAdder outcome = failures;
    try {
      task.run();
      outcome = successes;
    } finally {
      outcome.increment();
      runNanos.add(System.nanoTime() - start);
    }
  }

  Totals totals() {
    return new Totals(System.nanoTime(), successes.sum(), failures.sum(), runNanos.sum());
  }

  /** Returns what each did in the next so many seconds. */
  static List<Totals> during(double seconds, List<Flood> floods) {
    List<Totals> start = floods.stream().map(Flood::totals).toList();
    Load.sleep(1_000 * seconds);
    return IntStream.range(0, floods.size())
        .mapToObj(i -> floods.get(i).totals().since(start.get(i)))
        .toList();
  }

  /** Lets them warm up side by side, measures them and closes them. */
  static List<Totals> measure(double warmUpSeconds, double seconds, List<Flood> floods) {
    Load.sleep(1_000 * warmUpSeconds);
    List<Totals> totals = during(seconds, floods);
    floods.forEach(Flood::close);
    return totals;
  }

  @Override
  public void close() {
    closed = true;
    pool.shutdownNow();
  }
}
