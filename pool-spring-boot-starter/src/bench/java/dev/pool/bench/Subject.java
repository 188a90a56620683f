package dev.pool.bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pool.Growth;
import dev.pool.PoolBuilder;
import dev.pool.ThreadPool;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.IntFunction;
import org.jboss.threads.EnhancedQueueExecutor;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The pool under test: one contender, set up as near to the workload's shape as it allows. */
@State(Scope.Benchmark)
public class Subject {
  static final int UNBOUNDED = -1;

  @Param("OURS")
  public Contender contender;

  @Param("8")
  public int threads;

  /** Threads kept when idle, if that is fewer than {@link #threads}. */
  @Param("2147483647")
  public int core;

  @Param("10000")
  public int capacity;

  @Param("QUEUE_FIRST")
  public Growth growth;

  @Param("NONE")
  public Feature feature;

  /** How many different keys or priorities the tasks have. */
  @Param("1")
  public int variety;

  ExecutorService pool;

  /** Where the n-th task of a burst goes. */
  IntFunction<Executor> route;

  @Setup
  public void start() throws Exception {
    // Left alone, the logging libraries on this class path would have Jetty log every task.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "warn");
    System.setProperty("org.jboss.logging.provider", "slf4j");
    core = Math.min(core, threads);
    if (contender.isPeer()) {
      pool = peer();
      route = feature.imitate(this);
    } else {
      Feature used = contender == Contender.OURS ? feature : Feature.NONE;
      PoolBuilder builder = ThreadPool.builder("bench").coreSize(core).maxSize(threads);
      ThreadPool ours = used.enable(builder.queueCapacity(capacity).growth(growth)).build();
      pool = ours;
      route = used.use(ours, variety);
    }
  }

  @TearDown
  public void stop() {
    pool.shutdownNow();
  }

  private ExecutorService peer() throws Exception {
    int limit = capacity == UNBOUNDED ? Integer.MAX_VALUE : capacity;
    return switch (contender) {
      case LINKED -> jdkPool(new LinkedBlockingQueue<>(limit));
      case ARRAY, THREADLY -> jdkPool(new ArrayBlockingQueue<>(limit));
      case TRANSFER -> jdkPool(new LinkedTransferQueue<>());
      case PRIORITY_QUEUE -> jdkPool(new PriorityBlockingQueue<>());
      case FORK_JOIN, THREADLY_FORK_JOIN -> new ForkJoinPool(threads);
      case JETTY -> JettyPool.start(threads);
      case JBOSS ->
          new EnhancedQueueExecutor.Builder()
              .setMaximumPoolSize(threads)
              .setCorePoolSize(core)
              .setMaximumQueueSize(limit)
              .setRegisterMBean(false)
              .build();
      case VIRTUAL ->
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      default -> throw new IllegalArgumentException(contender + " is not a plain executor");
    };
  }

  private ExecutorService jdkPool(BlockingQueue<Runnable> queue) {
    // The JDK has no threads-first growth. Its users make every thread a core one that may retire.
    boolean threadsFirst = growth == Growth.THREADS_FIRST;
    var jdk = new ThreadPoolExecutor(threadsFirst ? threads : core, threads, 60, SECONDS, queue);
    jdk.allowCoreThreadTimeOut(threadsFirst);
    return jdk;
  }
}
