package dev.pool.bench;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pool.RejectionPolicy;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** A task meets a full pool. Its threads are daemons that block until the JVM ends. */
@State(Scope.Benchmark)
public class OverloadBenchmarks {
  private static final int CAPACITY = 1_000;

  /** One of our policies, and the JDK's handler that does the same. */
  public enum Policy {
    ABORT(RejectionPolicy.abort(), new ThreadPoolExecutor.AbortPolicy()),
    DISCARD(RejectionPolicy.discard(), new ThreadPoolExecutor.DiscardPolicy()),
    DISCARD_OLDEST(RejectionPolicy.discardOldest(), new ThreadPoolExecutor.DiscardOldestPolicy()),
    CALLER_RUNS(RejectionPolicy.callerRuns(), new ThreadPoolExecutor.CallerRunsPolicy()),
    /** With a timeout that is over before either pool can park the caller. */
    BLOCK(RejectionPolicy.block(Duration.ofNanos(1)), Policy::offerOrAbort);

    @SuppressWarnings("ImmutableEnumChecker")
    private final RejectionPolicy ours;

    @SuppressWarnings("ImmutableEnumChecker")
    private final RejectedExecutionHandler jdk;

    Policy(RejectionPolicy ours, RejectedExecutionHandler jdk) {
      this.ours = ours;
      this.jdk = jdk;
    }

    /** The name in settings. */
    String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static void offerOrAbort(Runnable task, ThreadPoolExecutor full) {
      try {
        if (!full.getQueue().offer(task, 1, NANOSECONDS)) {
          ABORT.jdk.rejectedExecution(task, full);
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException("The caller was interrupted", e);
      }
    }
  }

  @Param("OURS")
  public Contender contender;

  @Param("ABORT")
  public Policy policy;

  @Param("8")
  public int threads;

  @Param("false")
  public boolean virtual;

  private Executor pool;

  @Setup
  public void fill() throws InterruptedException, ReflectiveOperationException {
    pool = contender.isPeer() ? jdkPool() : ourPool();
    CountDownLatch blocked = new CountDownLatch(threads);
    for (int n = 0; n < threads; n++) {
      pool.execute(
          () -> {
            blocked.countDown();
            while (true) {
              LockSupport.park();
            }
          });
    }
    blocked.await();
    for (int n = 0; n < CAPACITY; n++) {
      pool.execute(OverloadBenchmarks::nothing);
    }
  }

  @Benchmark
  public void meetFullPool(Blackhole sink) {
    try {
      pool.execute(OverloadBenchmarks::nothing);
    } catch (RejectedExecutionException refusal) {
      sink.consume(refusal);
    }
  }

  private static void nothing() {}

  private Executor ourPool() {
    var builder = ThreadPool.builder("bench").coreSize(threads).maxSize(threads);
    builder.queueCapacity(CAPACITY).rejectionPolicy(policy.ours);
    return (virtual ? builder.virtualThreads(true) : builder.daemon(true)).build();
  }

  private Executor jdkPool() throws ReflectiveOperationException {
    ThreadFactory factory = virtual ? virtualThreads() : TimerBenchmarks::daemon;
    return new ThreadPoolExecutor(
        threads, threads, 60, SECONDS, new LinkedBlockingQueue<>(CAPACITY), factory, policy.jdk);
  }

  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }
}
