package dev.pool.bench;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.sun.management.OperatingSystemMXBean;
import dev.pool.ThreadPool;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The schedulers. Their threads are daemons, which spares each JVM a slow shutdown. */
@State(Scope.Benchmark)
public class TimerBenchmarks {
  private static final int THREADS = 8;
  private static final long HOUR = HOURS.toNanos(1);

  /** The time allowed for scheduling one timer before the first is due. */
  private static final long HEAD_START_NANOS = 500;

  /** The mean gap between due times: too short for either scheduler ever to wait. */
  private static final long GAP_NANOS = 10;

  @Param("OURS")
  public Contender contender;

  /** The timers that are pending all along. */
  @Param("0")
  public int pending;

  /** The timers that a benchmark fires or weighs. */
  @Param("1000000")
  public int size;

  private ScheduledExecutorService scheduler;

  static ScheduledExecutorService jdkScheduler(int threads) {
    var jdk = new ScheduledThreadPoolExecutor(threads, TimerBenchmarks::daemon);
    jdk.setRemoveOnCancelPolicy(true);
    return jdk;
  }

  static Thread daemon(Runnable worker) {
    Thread thread = new Thread(worker);
    thread.setDaemon(true);
    return thread;
  }

  @Setup
  public void start() {
    scheduler = newScheduler();
    fill(scheduler, pending);
  }

  @Benchmark
  public boolean scheduleThenCancel() {
    return scheduleDistant(scheduler).cancel(false);
  }

  @Benchmark
  public boolean scheduleAndCancelLater(Window window) {
    return window.replaceOldest(scheduleDistant(scheduler)).cancel(false);
  }

  /** One caller's latest timers. */
  @State(Scope.Thread)
  public static class Window {
    private final Queue<Future<?>> timers =
        new ArrayDeque<>(Collections.nCopies(1_000, new CompletableFuture<>()));

    Future<?> replaceOldest(Future<?> newest) {
      timers.add(newest);
      return timers.remove();
    }
  }

  /**
   * Schedules all timers, in random order, before the first is due. The active time leaves out the
   * wait in between; the CPU time leaves out nothing, so work put off to that wait still counts.
   */
  @Benchmark
  public void fire(Meter meter) throws InterruptedException {
    int timers = meter.warmingUp ? size / 5 : size;
    CountDownLatch fired = new CountDownLatch(timers);
    Runnable task = fired::countDown;
    var process = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long cpuBefore = process.getProcessCpuTime();
    long start = System.nanoTime();
    long firstDue = start + timers * HEAD_START_NANOS;
    for (int n = 0; n < timers; n++) {
      long due = firstDue + ThreadLocalRandom.current().nextLong(timers * GAP_NANOS);
      scheduler.schedule(task, due - System.nanoTime(), NANOSECONDS);
    }
    long wait = Math.max(0, firstDue - System.nanoTime());
    fired.await();
    meter.activeNanos += System.nanoTime() - start - wait;
    meter.cpuNanos += process.getProcessCpuTime() - cpuBefore;
    meter.units += timers;
  }

  @Benchmark
  public void weigh(Meter meter) throws InterruptedException {
    int timers = meter.warmingUp ? size / 100 : size;
    ScheduledExecutorService fresh = newScheduler();
    long before = liveBytes();
    fill(fresh, timers);
    meter.bytes += liveBytes() - before;
    meter.units += timers;
    fresh.shutdownNow();
    fresh.awaitTermination(1, HOURS);
  }

  private ScheduledExecutorService newScheduler() {
    return switch (contender) {
      case SCHEDULED -> jdkScheduler(THREADS);
      case FORK_JOIN_TIMERS -> (ScheduledExecutorService) new ForkJoinPool(THREADS);
      default -> ThreadPool.builder("bench").coreSize(THREADS).daemon(true).buildScheduled();
    };
  }

  private static void fill(ScheduledExecutorService scheduler, int timers) {
    for (int n = 0; n < timers; n++) {
      scheduleDistant(scheduler);
    }
  }

  private static Future<?> scheduleDistant(ScheduledExecutorService scheduler) {
    long delay = ThreadLocalRandom.current().nextLong(HOUR, 2 * HOUR);
    return scheduler.schedule(() -> {}, delay, NANOSECONDS);
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
