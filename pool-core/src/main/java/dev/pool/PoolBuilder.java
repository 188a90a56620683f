package dev.pool;

import static java.util.Objects.requireNonNull;

import dev.pool.internal.engine.Hooks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
  // Null means "not set": SettingsResolver fills in the defaults.
  final String name;
  @Nullable Integer coreSize;
  @Nullable Integer maxSize;
  @Nullable Integer queueCapacity;
  @Nullable Growth growth;
  @Nullable Duration keepAlive;
  boolean allowCoreThreadTimeout;
  @Nullable RejectionPolicy rejectionPolicy;
  @Nullable Duration blockTimeout;
  @Nullable Duration queueTimeout;
  @Nullable Duration runTimeout;
  @Nullable Duration stallAfter;
  boolean prestart;
  @Nullable String threadNamePrefix;
  @Nullable Boolean daemon;
  @Nullable Integer threadPriority;
  boolean virtualThreads;
  QueueOrder queueOrder = QueueOrder.FIFO;
  @Nullable ThreadFactory threadFactory;
  @Nullable BlockingQueue<Runnable> queue;
  @Nullable Supplier<TaskContext> context;
  @Nullable UnaryOperator<Runnable> decorator;
  @Nullable LongConsumer onWaitTime;
  @Nullable LongConsumer onRunTime;
  private Thread.@Nullable UncaughtExceptionHandler handler;
  private final List<PoolListener> listeners = new ArrayList<>();

  PoolBuilder(String name) {
    this.name = requireNonNull(name, "name");
  }

  /** Sets the threads kept when idle. Default: the maximum size if that is set, else 8. */
  @Override
  public PoolBuilder coreSize(int threads) {
    coreSize = threads;
    return this;
  }

  /** Sets the most threads. Default: the core size, at least 1. */
  @Override
  public PoolBuilder maxSize(int threads) {
    maxSize = threads;
    return this;
  }

  /**
   * Sets the most waiting tasks, exactly; 0 is direct hand-off and -1 is unbounded. Default:
   * 10,000. A scheduler counts its live timers too, and defaults to 2,000,000.
   */
  @Override
  public PoolBuilder queueCapacity(int tasks) {
    queueCapacity = tasks;
    return this;
  }

  /** Sets when threads beyond the core size start. Default: queue first, but not on a scheduler. */
  @Override
  public PoolBuilder growth(Growth growth) {
    this.growth = requireNonNull(growth, "growth");
    return this;
  }

  /** Sets the idle time after which a thread above the core size retires. Default: 60 seconds. */
  @Override
  public PoolBuilder keepAlive(Duration idleTime) {
    keepAlive = requireNonNull(idleTime, "keepAlive");
    return this;
  }

  /** Sets whether core threads retire too. Default: no. */
  @Override
  public PoolBuilder allowCoreThreadTimeout(boolean allow) {
    allowCoreThreadTimeout = allow;
    return this;
  }

  /** Sets what happens to a task that meets a full pool. Default: {@link RejectionPolicy#abort}. */
  @Override
  public PoolBuilder rejectionPolicy(RejectionPolicy policy) {
    rejectionPolicy = requireNonNull(policy, "rejectionPolicy");
    if (policy instanceof BuiltInPolicy.Block) {
      blockTimeout = null;
    }
    return this;
  }

  /**
   * Sets the longest wait for room: that of a block policy set earlier, and that of a keyed task
   * under caller-runs. Default: the block policy's own timeout, else 30 seconds.
   */
  @Override
  public PoolBuilder blockTimeout(Duration timeout) {
    blockTimeout = requireNonNull(timeout, "blockTimeout");
    return this;
  }

  /** Sets how long a task may wait before it is dropped and its future fails. Default: no limit. */
  @Override
  public PoolBuilder queueTimeout(@Nullable Duration timeout) {
    queueTimeout = timeout;
    return this;
  }

  /**
   * Sets how long a task may run before it is interrupted and its future fails. It never applies on
   * a caller's thread. Default: no limit.
   */
  @Override
  public PoolBuilder runTimeout(@Nullable Duration timeout) {
    runTimeout = timeout;
    return this;
  }

  /** Sets how long tasks may wait with none starting before that is logged. Default: 60 seconds. */
  @Override
  public PoolBuilder stallAfter(Duration time) {
    stallAfter = requireNonNull(time, "stallAfter");
    return this;
  }

  /** Sets who hears, on the worker, how many nanoseconds each task waited. Default: nobody. */
  @Override
  public PoolBuilder onWaitTime(@Nullable LongConsumer nanos) {
    onWaitTime = nanos;
    return this;
  }

  /** Sets who hears, on the worker, how many nanoseconds each task ran. Default: nobody. */
  @Override
  public PoolBuilder onRunTime(@Nullable LongConsumer nanos) {
    onRunTime = nanos;
    return this;
  }

  @Override
  public PoolBuilder adopt(PoolBuilder builder) {
    coreSize = builder.coreSize;
    maxSize = builder.maxSize;
    queueCapacity = builder.queueCapacity;
    growth = builder.growth;
    keepAlive = builder.keepAlive;
    allowCoreThreadTimeout = builder.allowCoreThreadTimeout;
    rejectionPolicy = builder.rejectionPolicy;
    blockTimeout = builder.blockTimeout;
    queueTimeout = builder.queueTimeout;
    runTimeout = builder.runTimeout;
    stallAfter = builder.stallAfter;
    return this;
  }

  /** Sets whether the core threads start with the pool. Default: no. */
  public PoolBuilder prestart(boolean prestart) {
    this.prestart = prestart;
    return this;
  }

  /**
   * Sets what precedes a thread's number, which counts from 1. Default: the pool's name and "-".
   */
  public PoolBuilder threadNamePrefix(String prefix) {
    threadNamePrefix = requireNonNull(prefix, "threadNamePrefix");
    return this;
  }

  /** Sets whether the threads are daemons. Default: no. */
  public PoolBuilder daemon(boolean daemon) {
    this.daemon = daemon;
    return this;
  }

  /** Sets the threads' priority, from 1 to 10. Default: {@link Thread#NORM_PRIORITY}. */
  public PoolBuilder threadPriority(int priority) {
    threadPriority = priority;
    return this;
  }

  /** Sets who makes the threads, in place of the name, daemon, priority and virtual settings. */
  public PoolBuilder threadFactory(ThreadFactory factory) {
    threadFactory = requireNonNull(factory, "threadFactory");
    return this;
  }

  /** Sets whether the threads are virtual, which needs Java 21. All limits still hold. */
  public PoolBuilder virtualThreads(boolean virtual) {
    virtualThreads = virtual;
    return this;
  }

  /** Sets the order in which waiting tasks start. Default: by arrival. */
  public PoolBuilder queueOrder(QueueOrder order) {
    queueOrder = requireNonNull(order, "queueOrder");
    return this;
  }

  /**
   * Sets who hears of failures. Default: the first that exists of the thread's own handler, the
   * JVM's default handler and the log.
   */
  public PoolBuilder uncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
    this.handler = requireNonNull(handler, "uncaughtExceptionHandler");
    return this;
  }

  /**
   * Makes tasks wait in your queue, which is slower than the pool's own. The queue sees the very
   * tasks given to {@code execute}, so nothing that wraps a task goes with it: no keys, priorities,
   * deadlines, context, decorator or times.
   */
  public PoolBuilder queue(BlockingQueue<Runnable> queue) {
    this.queue = requireNonNull(queue, "queue");
    return this;
  }

  /** Adds a listener. Listeners are called in the order they were added. */
  public PoolBuilder listener(PoolListener listener) {
    listeners.add(requireNonNull(listener, "listener"));
    return this;
  }

  /** Sets what captures, on the submitting thread, the context that travels with each task. */
  public PoolBuilder context(Supplier<TaskContext> capture) {
    context = requireNonNull(capture, "context");
    return this;
  }

  /**
   * Sets what wraps each task, on the submitting thread. The wrapper runs inside the task's context
   * and must run the task on the same thread. If either step throws, the task fails.
   */
  public PoolBuilder decorator(UnaryOperator<Runnable> decorator) {
    this.decorator = requireNonNull(decorator, "decorator");
    return this;
  }

  /** Checks the settings as {@link #build} does and returns them, without making a pool. */
  public PoolSettings settings() {
    return SettingsResolver.resolve(this, false);
  }

  /**
   * Checks the settings as {@link #buildScheduled} does and returns them, without making a pool.
   */
  public PoolSettings scheduledSettings() {
    return SettingsResolver.resolve(this, true);
  }

  /** Makes a pool. */
  public ThreadPool build() {
    return new ThreadPool(this, false);
  }

  /** Makes a pool that also runs tasks after a delay. Its policy must be abort or block. */
  public ScheduledThreadPool buildScheduled() {
    return new ScheduledThreadPool(this);
  }

  Hooks hooks() {
    return new Hooks(handler, List.copyOf(listeners), context, decorator, onWaitTime, onRunTime);
  }

  /** Returns a builder that a live change can edit without touching this one. */
  PoolBuilder copy() {
    PoolBuilder copy = new PoolBuilder(name).adopt(this);
    copy.prestart = prestart;
    copy.threadNamePrefix = threadNamePrefix;
    copy.daemon = daemon;
    copy.threadPriority = threadPriority;
    copy.virtualThreads = virtualThreads;
    copy.queueOrder = queueOrder;
    copy.threadFactory = threadFactory;
    copy.queue = queue;
    copy.context = context;
    copy.decorator = decorator;
    copy.onWaitTime = onWaitTime;
    copy.onRunTime = onRunTime;
    copy.handler = handler;
    copy.listeners.addAll(listeners);
    return copy;
  }
}
