package dev.pool;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Collects a pool's settings. They are checked together when the pool is built, and an {@link
 * InvalidSettingsException} lists every mistake. A builder may build many pools.
 */
public final class PoolBuilder implements LiveSettings {
  final Draft draft;

  PoolBuilder(Draft draft) {
    this.draft = draft;
  }

  /**
   * Sets the threads kept when idle. Default: the maximum size if that is set, else 8. With {@link
   * Growth#ADAPTIVE} it is also the lowest limit, and defaults to the number of processors, at most
   * the maximum size.
   */
  @Override
  public PoolBuilder coreSize(int threads) {
    draft.live.coreSize = threads;
    return this;
  }

  /**
   * Sets the most threads. Default: the core size, at least 1. With {@link Growth#ADAPTIVE} it is
   * the highest limit, and defaults to at least 200, or 10,000 virtual threads.
   */
  @Override
  public PoolBuilder maxSize(int threads) {
    draft.live.maxSize = threads;
    return this;
  }

  /**
   * Sets the most waiting tasks, exactly; 0 is direct hand-off and -1 is unbounded. Default:
   * 10,000. A scheduler counts its live timers too, and defaults to 2,000,000.
   */
  @Override
  public PoolBuilder queueCapacity(int tasks) {
    draft.live.queueCapacity = tasks;
    return this;
  }

  /**
   * Sets the most waiting tasks of one key; its running task does not count. Beyond that, the
   * rejection policy acts on that key alone. Default: -1, which is no limit.
   */
  @Override
  public PoolBuilder queueCapacityPerKey(int tasks) {
    draft.live.queueCapacityPerKey = tasks;
    return this;
  }

  /** Sets when threads beyond the core size start. Default: queue first, but not on a scheduler. */
  @Override
  public PoolBuilder growth(Growth growth) {
    draft.live.growth = requireNonNull(growth, "growth");
    return this;
  }

  /** Sets the idle time after which a thread above the core size retires. Default: 60 seconds. */
  @Override
  public PoolBuilder keepAlive(Duration idleTime) {
    draft.live.keepAlive = requireNonNull(idleTime, "keepAlive");
    return this;
  }

  /** Sets whether core threads retire too. Default: no. */
  @Override
  public PoolBuilder allowCoreThreadTimeout(boolean allow) {
    draft.live.allowCoreThreadTimeout = allow;
    return this;
  }

  /** Sets what happens to a task that meets a full pool. Default: {@link RejectionPolicy#abort}. */
  @Override
  public PoolBuilder rejectionPolicy(RejectionPolicy policy) {
    draft.live.rejectionPolicy = requireNonNull(policy, "rejectionPolicy");
    if (policy instanceof BuiltInPolicy.Block) {
      draft.live.blockTimeout = null;
    }
    return this;
  }

  /**
   * Sets the longest wait for room: that of a block policy set earlier, and that of a keyed task
   * under caller-runs. Default: the block policy's own timeout, else 30 seconds.
   */
  @Override
  public PoolBuilder blockTimeout(Duration timeout) {
    draft.live.blockTimeout = requireNonNull(timeout, "blockTimeout");
    return this;
  }

  /** Sets how long a task may wait before it is dropped and its future fails. Default: no limit. */
  @Override
  public PoolBuilder queueTimeout(@Nullable Duration timeout) {
    draft.live.queueTimeout = timeout;
    return this;
  }

  /**
   * Sets how long a task may run before it is interrupted and its future fails. It never applies on
   * a caller's thread. Default: no limit.
   */
  @Override
  public PoolBuilder runTimeout(@Nullable Duration timeout) {
    draft.live.runTimeout = timeout;
    return this;
  }

  /** Sets how long tasks may wait with none starting before that is logged. Default: 60 seconds. */
  @Override
  public PoolBuilder stallAfter(Duration time) {
    draft.live.stallAfter = requireNonNull(time, "stallAfter");
    return this;
  }

  /** Sets who hears, on the worker, how many nanoseconds each task waited. Default: nobody. */
  @Override
  public PoolBuilder onWaitTime(@Nullable LongConsumer nanos) {
    draft.onWaitTime = nanos;
    return this;
  }

  /**
   * Sets who hears, on the worker, how many nanoseconds each task ran. Default: nobody. A task that
   * follows another at once is timed from that one's end, so its time includes these hooks and the
   * change of context.
   */
  @Override
  public PoolBuilder onRunTime(@Nullable LongConsumer nanos) {
    draft.onRunTime = nanos;
    return this;
  }

  /** Sets whether the core threads, or up to 64 virtual ones, start with the pool. Default: no. */
  public PoolBuilder prestart(boolean prestart) {
    draft.prestart = prestart;
    return this;
  }

  /**
   * Sets what precedes a thread's number, which counts from 1. Default: the pool's name and "-".
   */
  public PoolBuilder threadNamePrefix(String prefix) {
    draft.threadNamePrefix = requireNonNull(prefix, "threadNamePrefix");
    return this;
  }

  /** Sets whether the threads are daemons. Default: no. */
  public PoolBuilder daemon(boolean daemon) {
    draft.daemon = daemon;
    return this;
  }

  /** Sets the threads' priority, from 1 to 10. Default: {@link Thread#NORM_PRIORITY}. */
  public PoolBuilder threadPriority(int priority) {
    draft.threadPriority = priority;
    return this;
  }

  /** Sets who makes the threads, in place of the name, daemon, priority and virtual settings. */
  public PoolBuilder threadFactory(ThreadFactory factory) {
    draft.threadFactory = requireNonNull(factory, "threadFactory");
    return this;
  }

  /** Sets whether the threads are virtual, which needs Java 21. All limits still hold. */
  public PoolBuilder virtualThreads(boolean virtual) {
    draft.virtualThreads = virtual;
    return this;
  }

  /** Sets the order in which waiting tasks start. Default: by arrival. */
  public PoolBuilder queueOrder(QueueOrder order) {
    draft.queueOrder = requireNonNull(order, "queueOrder");
    return this;
  }

  /**
   * Sets who hears of failures. Default: the first that exists of the thread's own handler, the
   * JVM's default handler and the log.
   */
  public PoolBuilder uncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
    draft.handler = requireNonNull(handler, "uncaughtExceptionHandler");
    return this;
  }

  /**
   * Makes tasks wait in your queue, which is slower than the pool's own. The queue sees the very
   * tasks given to {@code execute}, so nothing that wraps a task goes with it: no keys, priorities,
   * deadlines, context, decorator or times.
   */
  public PoolBuilder queue(BlockingQueue<Runnable> queue) {
    draft.queue = requireNonNull(queue, "queue");
    return this;
  }

  /**
   * Sets the clock that a test moves by hand. A scheduler's timers follow it, and each advance
   * waits for this pool, be it a scheduler or not. Default: real time.
   */
  public PoolBuilder clock(ManualClock clock) {
    draft.clock = requireNonNull(clock, "clock");
    return this;
  }

  /** Adds a listener. Listeners are called in the order they were added. */
  public PoolBuilder listener(PoolListener listener) {
    draft.addListener(requireNonNull(listener, "listener"));
    return this;
  }

  /** Sets what captures, on the submitting thread, the context that travels with each task. */
  public PoolBuilder context(Supplier<TaskContext> capture) {
    draft.context = requireNonNull(capture, "context");
    return this;
  }

  /**
   * Sets what wraps each task, on the submitting thread. The wrapper runs inside the task's context
   * and must run the task on the same thread. If either step throws, the task fails.
   */
  public PoolBuilder decorator(UnaryOperator<Runnable> decorator) {
    draft.decorator = requireNonNull(decorator, "decorator");
    return this;
  }

  /**
   * Makes a pool.
   *
   * @throws InvalidSettingsException with every mistake in the settings
   */
  public ThreadPool build() {
    return new ThreadPool(draft, false);
  }

  /**
   * Makes a pool that also runs tasks after a delay. Its policy must be abort or block.
   *
   * @throws InvalidSettingsException with every mistake in the settings
   */
  public ScheduledThreadPool buildScheduled() {
    return new ScheduledThreadPool(draft);
  }
}
