package dev.pool;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.engine.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A thread pool in which an accepted task has exactly one fate: it runs once, or it is dropped and
 * counted with a reason, or {@link #shutdownNow} returns it. Every future that it hands out ends,
 * and no failure is silent.
 *
 * <pre>{@code
 * try (ThreadPool pool = ThreadPool.builder("orders").coreSize(4).maxSize(16).build()) {
 *   Future<Receipt> receipt = pool.submit(() -> charge(order));
 * }
 * }</pre>
 */
public class ThreadPool implements ExecutorService, PoolView, AutoCloseable {
  private static final AtomicInteger UNNAMED = new AtomicInteger();

  final Engine engine;
  private final View plain;
  private final Reconfiguration reconfiguration;

  /** Starts the settings of a pool, whose name shows in its threads, errors, logs and meters. */
  public static PoolBuilder builder(String name) {
    return new PoolBuilder(name);
  }

  /** Makes a pool whose tasks wait in your queue; see {@link PoolBuilder#queue}. */
  public ThreadPool(
      int coreSize, int maxSize, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
    this(unnamed(coreSize, maxSize, keepAlive, unit, queue), false);
  }

  /** Makes a pool with your queue, thread factory and policy; see {@link PoolBuilder#queue}. */
  public ThreadPool(
      int coreSize,
      int maxSize,
      long keepAlive,
      TimeUnit unit,
      BlockingQueue<Runnable> queue,
      ThreadFactory threadFactory,
      RejectionPolicy rejectionPolicy) {
    this(
        unnamed(coreSize, maxSize, keepAlive, unit, queue)
            .threadFactory(threadFactory)
            .rejectionPolicy(rejectionPolicy),
        false);
  }

  ThreadPool(PoolBuilder builder, boolean scheduler) {
    PoolSettings settings = SettingsResolver.resolve(builder, scheduler);
    engine =
        Engine.start(
            builder.name,
            settings,
            builder.hooks(),
            builder.threadFactory,
            builder.queue,
            scheduler);
    plain = new View(engine, null, 0);
    reconfiguration = new Reconfiguration(engine, builder, scheduler);
  }

  private static PoolBuilder unnamed(
      int coreSize, int maxSize, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
    return builder("thread-pool-" + UNNAMED.incrementAndGet())
        .coreSize(coreSize)
        .maxSize(maxSize)
        .keepAlive(Duration.ofNanos(requireNonNull(unit, "unit").toNanos(keepAlive)))
        .queue(queue);
  }

  /** Runs a task on the pool. What it throws goes to the failure handler and costs no thread. */
  @Override
  public void execute(Runnable task) {
    engine.execute(requireNonNull(task, "task"));
  }

  @Override
  public <T extends @Nullable Object> PoolFutureTask<T> submit(Callable<T> task) {
    return plain.submit(task);
  }

  @Override
  public PoolFutureTask<?> submit(Runnable task) {
    return plain.submit(task);
  }

  @Override
  public <T extends @Nullable Object> PoolFutureTask<T> submit(Runnable task, T result) {
    return plain.submit(task, result);
  }

  /**
   * Submits a task whose future can be chained. {@code cancel(true)} on it interrupts the worker.
   * Any other completion from outside frees a waiting task's place and leaves a running one alone.
   */
  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
    return plain.submitCompletable(task);
  }

  /**
   * Returns a view whose tasks run one at a time, in order, with all others of an equal key. Keys
   * are compared as in a hash map, and different keys never wait for each other while a thread is
   * free.
   *
   * @throws IllegalStateException if the pool has a queue of your own
   */
  @Override
  public PoolView forKey(Object key) {
    return plain.forKey(key);
  }

  /**
   * Returns a view whose tasks start before waiting tasks of lower priority.
   *
   * @throws IllegalStateException unless the queue order is {@link QueueOrder#PRIORITY}
   */
  @Override
  public PoolView withPriority(int priority) {
    return plain.withPriority(priority);
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
      throws InterruptedException {
    return engine.invokeAll(futures(tasks), Engine.FOREVER);
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    return engine.invokeAll(futures(tasks), Math.max(0, unit.toNanos(timeout)));
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return engine.invokeAny(tasks, Engine.FOREVER);
    } catch (TimeoutException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return engine.invokeAny(tasks, Math.max(0, unit.toNanos(timeout)));
  }

  private static <T> List<PoolFutureTask<T>> futures(Collection<? extends Callable<T>> tasks) {
    List<PoolFutureTask<T>> futures = new ArrayList<>(tasks.size());
    for (Callable<T> task : tasks) {
      futures.add(new PoolFutureTask<>(task));
    }
    return futures;
  }

  /**
   * Changes settings of the running pool, all or none, and loses no accepted task. A size that was
   * never set keeps following the other one.
   *
   * @throws InvalidSettingsException if the result would be wrong; nothing has changed then
   */
  public void reconfigure(Consumer<? super LiveSettings> change) {
    reconfiguration.apply(requireNonNull(change, "change"));
  }

  /** Returns the pool's name. */
  public String name() {
    return engine.name();
  }

  /** Returns the settings now in force. */
  public PoolSettings settings() {
    return engine.settings();
  }

  /** Returns where the pool is in its life. */
  public PoolState state() {
    return engine.state();
  }

  /** Returns the pool's counts. */
  public PoolStats stats() {
    return engine.stats();
  }

  /**
   * Returns what the busy threads are doing, longest first. It takes their stacks, which is slow.
   */
  public List<RunningTask> runningTasks() {
    return engine.runningTasks();
  }

  /**
   * Counts a failure that a framework caught inside a task, and tells the failure handler of it on
   * this thread.
   */
  public void reportFailure(Throwable failure) {
    engine.reportFailure(requireNonNull(failure, "failure"));
  }

  /**
   * Waits until no task is running or waiting, while the pool stays open. Timers that are not yet
   * due do not count, nor does a task that calls this. A zero timeout just looks.
   *
   * @return whether such a moment came in time
   */
  public boolean awaitIdle(Duration timeout) throws InterruptedException {
    return engine.awaitIdle(NANOSECONDS.convert(timeout));
  }

  /**
   * Returns whether this thread is at work for the pool, which then cannot terminate before it
   * returns.
   */
  public boolean ownsCurrentThread() {
    return engine.ownsCurrentThread();
  }

  @Override
  public void shutdown() {
    engine.shutdown();
  }

  /**
   * Refuses new tasks, interrupts the running ones and cancels the futures of the waiting ones.
   *
   * @return the waiting tasks as they were given, a {@code Callable} in a fresh {@link
   *     PoolFutureTask}; all can still be run elsewhere
   */
  @Override
  public List<Runnable> shutdownNow() {
    return engine.shutdownNow(PoolFutureTask::new);
  }

  /**
   * Cancels, with an interrupt, the futures of the tasks that are running now. After {@link
   * #shutdownNow}, this releases those who wait for a task that ignores interrupts.
   */
  public void cancelRunning() {
    engine.cancelRunning();
  }

  @Override
  public boolean isShutdown() {
    return state() != PoolState.RUNNING;
  }

  @Override
  public boolean isTerminated() {
    return state() == PoolState.TERMINATED;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return engine.awaitTermination(unit.toNanos(timeout));
  }

  /**
   * Shuts down and waits for the accepted tasks. An interrupt turns that into {@link #shutdownNow},
   * and stays set. On one of the pool's own threads it shuts down without waiting.
   */
  @Override
  public void close() {
    shutdown();
    if (ownsCurrentThread()) {
      return;
    }
    boolean interrupted = false;
    while (!isTerminated()) {
      try {
        engine.awaitTermination(Long.MAX_VALUE);
      } catch (InterruptedException e) {
        interrupted = true;
        shutdownNow();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return "Pool '" + name() + "' " + state() + " " + stats();
  }
}
