package dev.pool.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.IterationParams;

/** The CPU time and the memory that an executor uses. */
@State(Scope.Thread)
public class ResourceBenchmarks {
  /** A slow trickle has too few tasks to get its code compiled. */
  private static final int WARM_UP_RATE = 50_000;

  private static final int BURSTS_PER_READING = 10;

  @Param("2000")
  public int tasksPerSecond;

  /** A little over one iteration, so that a benchmark that fills it is called once. */
  private long spanNanos;

  @Setup(Level.Iteration)
  public void learnSpan(IterationParams iteration) {
    spanNanos = iteration.getTime().convertTo(NANOSECONDS) + MILLISECONDS.toNanos(20);
  }

  @Benchmark
  public void trickle(Subject subject, Meter meter) throws InterruptedException {
    long gap = SECONDS.toNanos(1) / (meter.warmingUp ? WARM_UP_RATE : tasksPerSecond);
    int tasks = Math.toIntExact(spanNanos / gap + 1);
    CountDownLatch done = new CountDownLatch(tasks);
    Runnable task = done::countDown;
    ThreadUsage cpu = ThreadUsage.cpuNanos();
    long start = System.nanoTime();
    for (int n = 1; n <= tasks; n++) {
      parkUntil(start + n * gap);
      subject.pool.execute(task);
    }
    done.await();
    meter.cpuNanos += cpu.sinceStart();
    meter.units += tasks;
  }

  /** Starts every worker with a burst, lets them settle, and then watches. */
  @Benchmark
  public void idle(Subject subject, Burst burst, Meter meter) throws InterruptedException {
    burst.sendAndAwait(subject.route);
    MILLISECONDS.sleep(50);
    ThreadUsage cpu = ThreadUsage.cpuNanosOfOthers();
    long start = System.nanoTime();
    parkUntil(start + spanNanos);
    meter.cpuNanos += cpu.sinceStart();
    meter.units += (System.nanoTime() - start) / 1e9;
  }

  @Benchmark
  public void executeAllocation(Subject subject, Burst burst, Meter meter) {
    countBytes(burst, subject.route, meter);
  }

  /** Never calls {@code get}, where the peers would allocate a waiter. */
  @Benchmark
  public void submitAllocation(Subject subject, Burst burst, Meter meter) {
    countBytes(burst, Feature.always(task -> subject.pool.submit((Callable<?>) task)), meter);
  }

  private static void countBytes(Burst burst, IntFunction<Executor> route, Meter meter) {
    ThreadUsage allocated = ThreadUsage.allocatedBytes();
    for (int n = 0; n < BURSTS_PER_READING; n++) {
      burst.sendAndAwait(route);
    }
    meter.bytes += allocated.sinceStart();
    meter.units += BURSTS_PER_READING * burst.size;
  }

  private static void parkUntil(long due) {
    for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }
}
