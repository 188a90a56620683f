package dev.pool;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;

/** What the behaviour tests share. Every pool, gate and thread made here ends with the test. */
abstract class PoolFixture {
  /** How long a test waits for something that must happen. */
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 20));

  /** A limit that a test waits out. */
  static final Duration SHORT = Duration.ofMillis(30);

  /** A limit that no test reaches. */
  static final Duration LONG = Duration.ofHours(1);

  static final Runnable NOTHING = () -> {};

  private static final AtomicInteger NEXT_NAME = new AtomicInteger(1_000);

  final String name = "orders" + NEXT_NAME.incrementAndGet();
  final RuntimeException boom = new RuntimeException("boom");
  final LogCapture log = new LogCapture(name);

  /** What the failure handler of {@link #builder} has heard. */
  final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

  /** The labels of the {@link #note} tasks that have run, in order. */
  final Queue<Object> ran = new ConcurrentLinkedQueue<>();

  private final Queue<ThreadPool> pools = new ConcurrentLinkedQueue<>();
  private final Queue<Gate> gates = new ConcurrentLinkedQueue<>();
  private final Queue<Caller<?>> callers = new ConcurrentLinkedQueue<>();

  @AfterEach
  void everyPoolTerminates() throws InterruptedException {
    try {
      gates.forEach(Gate::open);
      callers.forEach(Caller::interrupt);
      pools.forEach(ThreadPool::shutdownNow);
      for (ThreadPool pool : pools) {
        awaitTerminated(pool);
      }
    } finally {
      log.close();
    }
  }

  PoolBuilder builder() {
    return ThreadPool.builder(name)
        .uncaughtExceptionHandler((thread, failure) -> failures.add(failure));
  }

  PoolBuilder builder(int threads, int capacity) {
    return builder().coreSize(threads).queueCapacity(capacity);
  }

  ThreadPool start(int threads, int capacity) {
    return start(builder(threads, capacity));
  }

  ThreadPool start(PoolBuilder builder) {
    return track(builder.build());
  }

  ScheduledThreadPool startScheduler(int threads, int capacity) {
    return track(builder(threads, capacity).buildScheduled());
  }

  <P extends ThreadPool> P track(P pool) {
    pools.add(pool);
    return pool;
  }

  /** Returns a gate that an interrupt gets a thread through. */
  Gate gate() {
    return remember(new Gate(false));
  }

  /** Returns a gate that notes an interrupt and keeps the thread. */
  Gate stubbornGate() {
    return remember(new Gate(true));
  }

  private Gate remember(Gate gate) {
    gates.add(gate);
    return gate;
  }

  /** Holds one of the executor's threads until the gate opens. */
  Gate occupy(Executor executor) {
    return occupy(executor, 1);
  }

  Gate occupy(Executor executor, int threads) {
    Gate gate = gate();
    for (int held = 1; held <= threads; held++) {
      executor.execute(gate);
      gate.awaitArrivals(held);
    }
    return gate;
  }

  /** Returns a task that adds its label to {@link #ran}. */
  Runnable note(Object label) {
    return () -> ran.add(label);
  }

  /** As {@link #note}, with the label as the result. */
  <T> Callable<T> noting(T label) {
    return Executors.callable(note(label), label);
  }

  /** A task that fails. */
  String explode() {
    throw boom;
  }

  /** Starts a call on a thread of its own. */
  <T> Caller<T> inBackground(Callable<T> call) {
    Caller<T> caller = new Caller<>(call);
    callers.add(caller);
    return caller;
  }

  /** Starts a call on a thread of its own, and returns once it waits. */
  <T> Caller<T> blockedIn(Callable<T> call) {
    Caller<T> caller = inBackground(call);
    caller.awaitBlocked();
    return caller;
  }

  /** Opens the gates, lets the accepted tasks run and waits for the pool's end. */
  void drain(ThreadPool pool) throws InterruptedException {
    gates.forEach(Gate::open);
    pool.shutdown();
    awaitTerminated(pool);
  }

  static void awaitTerminated(ThreadPool pool) throws InterruptedException {
    assertThat(pool.awaitTermination(PATIENCE.toSeconds(), SECONDS)).as("end of %s", pool).isTrue();
  }

  static void awaitIdle(ThreadPool pool) throws InterruptedException {
    assertThat(pool.awaitIdle(PATIENCE)).as("rest of %s", pool).isTrue();
  }

  static void awaitPoolSize(ThreadPool pool, int threads) {
    eventually(() -> assertThat(pool.stats().poolSize()).isEqualTo(threads));
  }

  /** Waits until so many of a scheduler's tasks wait for a thread rather than for their time. */
  static void awaitDue(ThreadPool pool, int tasks) {
    eventually(
        () -> {
          PoolStats stats = pool.stats();
          assertThat(stats.queueSize() - stats.timerCount()).isEqualTo(tasks);
        });
  }

  static void awaitParked(Thread thread) {
    eventually(
        () -> assertThat(thread.getState()).isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
  }

  static void awaitCollected(Reference<?> reference) {
    afterCollection(() -> assertThat(reference.get()).as("still reachable").isNull());
  }

  /** Collects garbage until the assertion holds. */
  static void afterCollection(ThrowingRunnable assertion) {
    eventually(
        () -> {
          System.gc();
          assertion.run();
        });
  }

  static void eventually(ThrowingRunnable assertion) {
    polling().untilAsserted(assertion);
  }

  /** Watches for a while that something does not happen. */
  static void consistently(ThrowingRunnable assertion) {
    polling().during(SHORT.multipliedBy(3)).untilAsserted(assertion);
  }

  private static ConditionFactory polling() {
    return Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE);
  }

  static <T> T resultOf(Future<T> future) throws Exception {
    return future.get(PATIENCE.toSeconds(), SECONDS);
  }

  static Throwable failureOf(Future<?> future) {
    Throwable thrown = catchThrowable(() -> resultOf(future));
    assertThat(thrown).isInstanceOf(ExecutionException.class);
    return thrown.getCause();
  }

  static void assertCancelled(Future<?> future) {
    assertThatThrownBy(() -> resultOf(future)).isInstanceOf(CancellationException.class);
    assertThat(future).isCancelled().isDone();
  }

  static void assertRefused(ThrowingCallable submission) {
    assertThatThrownBy(submission).isInstanceOf(RejectedExecutionException.class);
  }

  void assertTimedOut(Future<?> future, String limit) {
    assertThat(failureOf(future))
        .isInstanceOf(TimeoutException.class)
        .hasMessageContainingAll(name, limit);
  }

  static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  static Stream<RejectionPolicy> policies() {
    return Stream.of(
        RejectionPolicy.abort(),
        RejectionPolicy.callerRuns(),
        RejectionPolicy.discard(),
        RejectionPolicy.discardOldest(),
        RejectionPolicy.block(LONG));
  }
}
