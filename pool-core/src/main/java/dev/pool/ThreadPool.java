package dev.pool;

import static dev.pool.internal.sync.Clock.FOREVER;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pool.internal.admission.Intake;
import dev.pool.internal.engine.Engine;
import dev.pool.internal.task.Batch;
import dev.pool.internal.task.TaskOptions;
import dev.pool.internal.timer.TimeSource;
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
 *
 * <p>What a thread does before it gives a task happens-before that task runs. What the task does
 * happens-before a {@code get} or {@code join} on its future returns, before the next task of its
 * key starts, before its next periodic run, and before {@link #awaitTermination} returns true.
 *
 * <p>A method that takes a task throws {@code RejectedExecutionException} if the pool is shut down,
 * or if it is full and its policy refuses. The task has then not been accepted. The same holds if
 * the method throws an {@code Error}. A null argument is a {@code NullPointerException}.
 */
public sealed class ThreadPool implements ExecutorService, PoolView, AutoCloseable
    permits ScheduledThreadPool {
  private static final AtomicInteger UNNAMED = new AtomicInteger();

  final Engine engine;
  final @Nullable ManualClock clock;
  private final Intake intake;
  private final View plain;
  private final Reconfiguration reconfiguration;

  /** Starts the settings of a pool, whose name shows in its threads, errors, logs and meters. */
  public static PoolBuilder builder(String name) {
    return new PoolBuilder(new Draft(requireNonNull(name, "name")));
  }

  /** Makes a pool whose tasks wait in your queue; see {@link PoolBuilder#queue}. */
  public ThreadPool(
      int coreSize, int maxSize, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
    this(unnamed(coreSize, maxSize, keepAlive, unit, queue).draft, false);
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
            .rejectionPolicy(rejectionPolicy)
            .draft,
        false);
  }

  ThreadPool(Draft given, boolean scheduler) {
    Draft draft = given.copy();
    PoolSettings settings = SettingsResolver.resolve(draft, scheduler);
    clock = draft.clock;
    TimeSource time = clock == null ? TimeSource.REAL : clock.timeline.time;
    engine =
        new Engine(
            draft.name, settings, draft.hooks(), draft.threadFactory, draft.queue, scheduler, time);
    intake = engine.intake;
    plain = new View(engine, TaskOptions.NONE);
    reconfiguration = new Reconfiguration(engine, draft, scheduler);
    if (clock != null) {
      clock.timeline.add(engine);
    }
    engine.start();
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
    intake.execute(requireNonNull(task, "task"));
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

  @Override
  public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<? extends T> items, int limit, ItemFunction<? super T, ? extends R> function) {
    return plain.<T, R>map(items, limit, function);
  }

  @Override
  public <T extends @Nullable Object> void forEach(
      Iterable<? extends T> items, int limit, ItemConsumer<? super T> action) {
    plain.<T>forEach(items, limit, action);
  }

  @Override
  public TaskGroup group(int limit) {
    return plain.group(limit);
  }

  /**
   * Returns a view whose tasks run one at a time, in order, with all others of an equal key. Keys
   * are compared as in a hash map, only while a task is submitted, and different keys never wait
   * for each other while a thread is free.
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

  /**
   * Returns a view whose tasks must end within this time of the call that gives them. When it is
   * up, a waiting task leaves the queue, a running one is interrupted, and the future fails with a
   * {@code TimeoutException} as its cause. A wait for room counts, and so does a run on the caller.
   * The pool's own deadlines still hold. All tasks of one {@code map}, {@code forEach} or group
   * share one deadline.
   *
   * @throws IllegalArgumentException unless the timeout is above zero
   * @throws IllegalStateException if the pool has a queue of your own
   */
  @Override
  public PoolView withTimeout(Duration timeout) {
    return plain.withTimeout(timeout);
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
      throws InterruptedException {
    return invokeAll(tasks, FOREVER, NANOSECONDS);
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException {
    Batch batch = batch(unit.toNanos(timeout));
    List<PoolFutureTask<T>> jobs = new ArrayList<>(tasks.size());
    for (Callable<T> task : tasks) {
      jobs.add(new PoolFutureTask<>(task));
    }
    List<Future<T>> futures = new ArrayList<>(jobs);
    batch.invokeAll(jobs);
    return futures;
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks)
      throws InterruptedException, ExecutionException {
    try {
      return batch(FOREVER).invokeAny(tasks);
    } catch (TimeoutException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return batch(unit.toNanos(timeout)).invokeAny(tasks);
  }

  private Batch batch(long patience) {
    return new Batch(engine.owner, intake, Math.max(0, patience));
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
    return engine.name;
  }

  /** Returns the settings now in force. */
  public PoolSettings settings() {
    return engine.runState.config().settings;
  }

  /** Returns where the pool is in its life. */
  public PoolState state() {
    return engine.runState.state();
  }

  /** Returns the pool's counts. */
  public PoolStats stats() {
    return engine.gauges.stats();
  }

  /**
   * Returns what the busy threads are doing, longest first. It takes their stacks, which is slow.
   */
  public List<RunningTask> runningTasks() {
    return engine.sampler.runningTasks();
  }

  /**
   * Waits until no task is running or waiting, while the pool stays open. Timers that are not yet
   * due do not count, nor does a task that calls this. A zero timeout just looks.
   *
   * @return whether such a moment came in time
   * @throws InterruptedException if this thread is interrupted while it waits
   */
  public boolean awaitIdle(Duration timeout) throws InterruptedException {
    return engine.gauges.awaitIdle(NANOSECONDS.convert(timeout));
  }

  /** Refuses new tasks from now on. Those that were accepted still run, but for periodic ones. */
  @Override
  public void shutdown() {
    engine.lifecycle.shutdown();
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
    engine.roster.cancelRunning();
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
    return engine.lifecycle.awaitTermination(unit.toNanos(timeout));
  }

  /**
   * Shuts down and waits for the accepted tasks. An interrupt turns that into {@link #shutdownNow},
   * and stays set. On one of the pool's own threads it shuts down without waiting.
   */
  @Override
  public void close() {
    shutdown();
    if (engine.ownsCurrentThread()) {
      return;
    }
    boolean interrupted = false;
    while (!isTerminated()) {
      try {
        engine.lifecycle.awaitTermination(FOREVER);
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
