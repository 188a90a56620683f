package dev.pool.spring.internal.settings;

import dev.pool.Growth;
import dev.pool.QueueOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Describes the settings of one pool to editors. The defaults that act are those of {@link
 * dev.pool.PoolBuilder}; a test keeps the ones shown here equal to them.
 */
public class SinglePoolProperties {
  /** Threads kept when idle. Defaults to max-size if that is set, else 8. */
  private @Nullable Integer coreSize;

  /** Most threads. Defaults to core-size, and at least 1. */
  private @Nullable Integer maxSize;

  /**
   * Most waiting tasks: 0 is direct hand-off and -1 is unbounded. A scheduler counts its live
   * timers, and defaults to 2000000.
   */
  private int queueCapacity = 10000;

  /** When threads above core-size start. A scheduler defaults to threads-first. */
  private Growth growth = Growth.QUEUE_FIRST;

  /** Idle time after which a thread above core-size retires. Needs a unit. */
  private Duration keepAlive = Duration.ofSeconds(60);

  /** Whether core threads retire too. */
  private boolean allowCoreThreadTimeout = false;

  /**
   * What happens to a task that meets a full pool: abort, caller-runs, discard, discard-oldest,
   * block, or the name of a RejectionPolicy bean.
   */
  private String rejectionPolicy = "abort";

  /** Longest wait for room under block, and of a keyed task under caller-runs. Needs a unit. */
  private Duration blockTimeout = Duration.ofSeconds(30);

  /** How long a task may wait before it is dropped and its future fails. Needs a unit. */
  private @Nullable Duration queueTimeout;

  /** How long a task may run before it is interrupted and its future fails. Needs a unit. */
  private @Nullable Duration runTimeout;

  /** How long tasks may wait with none starting before a stall is reported. Needs a unit. */
  private Duration stallAfter = Duration.ofSeconds(60);

  /** Whether the core threads start with the pool. */
  private boolean prestart = false;

  /** Order in which waiting tasks start. */
  private QueueOrder queueOrder = QueueOrder.FIFO;

  /** What precedes a thread's number. Defaults to the pool's name and a dash. */
  private @Nullable String threadNamePrefix;

  /**
   * Whether the threads are daemons. If not set, the application exits once its main method has
   * returned and its executors are idle.
   */
  private @Nullable Boolean daemon;

  /** Priority of the threads, from 1 to 10. */
  private int threadPriority = 5;

  /** Whether the threads are virtual, which needs Java 21. All limits still hold. */
  private boolean virtualThreads = false;

  /** Name of a ThreadFactory bean, in place of the name, daemon, priority and virtual settings. */
  private @Nullable String threadFactory;

  /** Name of the Thread.UncaughtExceptionHandler bean that hears of failed tasks. */
  private @Nullable String uncaughtExceptionHandler;

  /** What travels with a task from the thread that submits it. */
  private ContextMode context = ContextMode.MDC;

  public @Nullable Integer getCoreSize() {
    return coreSize;
  }

  public void setCoreSize(@Nullable Integer coreSize) {
    this.coreSize = coreSize;
  }

  public @Nullable Integer getMaxSize() {
    return maxSize;
  }

  public void setMaxSize(@Nullable Integer maxSize) {
    this.maxSize = maxSize;
  }

  public int getQueueCapacity() {
    return queueCapacity;
  }

  public void setQueueCapacity(int queueCapacity) {
    this.queueCapacity = queueCapacity;
  }

  public Growth getGrowth() {
    return growth;
  }

  public void setGrowth(Growth growth) {
    this.growth = growth;
  }

  public Duration getKeepAlive() {
    return keepAlive;
  }

  public void setKeepAlive(Duration keepAlive) {
    this.keepAlive = keepAlive;
  }

  public boolean isAllowCoreThreadTimeout() {
    return allowCoreThreadTimeout;
  }

  public void setAllowCoreThreadTimeout(boolean allowCoreThreadTimeout) {
    this.allowCoreThreadTimeout = allowCoreThreadTimeout;
  }

  public String getRejectionPolicy() {
    return rejectionPolicy;
  }

  public void setRejectionPolicy(String rejectionPolicy) {
    this.rejectionPolicy = rejectionPolicy;
  }

  public Duration getBlockTimeout() {
    return blockTimeout;
  }

  public void setBlockTimeout(Duration blockTimeout) {
    this.blockTimeout = blockTimeout;
  }

  public @Nullable Duration getQueueTimeout() {
    return queueTimeout;
  }

  public void setQueueTimeout(@Nullable Duration queueTimeout) {
    this.queueTimeout = queueTimeout;
  }

  public @Nullable Duration getRunTimeout() {
    return runTimeout;
  }

  public void setRunTimeout(@Nullable Duration runTimeout) {
    this.runTimeout = runTimeout;
  }

  public Duration getStallAfter() {
    return stallAfter;
  }

  public void setStallAfter(Duration stallAfter) {
    this.stallAfter = stallAfter;
  }

  public boolean isPrestart() {
    return prestart;
  }

  public void setPrestart(boolean prestart) {
    this.prestart = prestart;
  }

  public QueueOrder getQueueOrder() {
    return queueOrder;
  }

  public void setQueueOrder(QueueOrder queueOrder) {
    this.queueOrder = queueOrder;
  }

  public @Nullable String getThreadNamePrefix() {
    return threadNamePrefix;
  }

  public void setThreadNamePrefix(@Nullable String threadNamePrefix) {
    this.threadNamePrefix = threadNamePrefix;
  }

  public @Nullable Boolean getDaemon() {
    return daemon;
  }

  public void setDaemon(@Nullable Boolean daemon) {
    this.daemon = daemon;
  }

  public int getThreadPriority() {
    return threadPriority;
  }

  public void setThreadPriority(int threadPriority) {
    this.threadPriority = threadPriority;
  }

  public boolean isVirtualThreads() {
    return virtualThreads;
  }

  public void setVirtualThreads(boolean virtualThreads) {
    this.virtualThreads = virtualThreads;
  }

  public @Nullable String getThreadFactory() {
    return threadFactory;
  }

  public void setThreadFactory(@Nullable String threadFactory) {
    this.threadFactory = threadFactory;
  }

  public @Nullable String getUncaughtExceptionHandler() {
    return uncaughtExceptionHandler;
  }

  public void setUncaughtExceptionHandler(@Nullable String uncaughtExceptionHandler) {
    this.uncaughtExceptionHandler = uncaughtExceptionHandler;
  }

  public ContextMode getContext() {
    return context;
  }

  public void setContext(ContextMode context) {
    this.context = context;
  }
}
