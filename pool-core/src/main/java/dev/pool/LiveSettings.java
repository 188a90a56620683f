package dev.pool;

import java.time.Duration;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@link ThreadPool#reconfigure} can change on a running pool. Each is explained
 * at the {@link PoolBuilder} method of the same name.
 */
public interface LiveSettings {
  /** Sets the threads kept when idle. New threads start at once on waiting tasks. */
  LiveSettings coreSize(int threads);

  /** Sets the most threads. Surplus threads finish their task and end. */
  LiveSettings maxSize(int threads);

  /** Sets the most waiting tasks. Tasks that wait already stay, even above the new limit. */
  LiveSettings queueCapacity(int tasks);

  /** Sets when threads beyond the core size start. */
  LiveSettings growth(Growth growth);

  /** Sets the idle time after which a thread retires. */
  LiveSettings keepAlive(Duration idleTime);

  /** Sets whether core threads retire too. */
  LiveSettings allowCoreThreadTimeout(boolean allow);

  /** Sets what happens to a task that meets a full pool. */
  LiveSettings rejectionPolicy(RejectionPolicy policy);

  /** Sets the longest wait for room. */
  LiveSettings blockTimeout(Duration timeout);

  /** Sets the deadline for waiting, or none, for tasks submitted from now on. */
  LiveSettings queueTimeout(@Nullable Duration timeout);

  /** Sets the deadline for running, or none, for tasks submitted from now on. */
  LiveSettings runTimeout(@Nullable Duration timeout);

  /** Sets how long tasks may wait with none starting before the pool reports a stall. */
  LiveSettings stallAfter(Duration time);

  /** Sets who hears the wait of tasks submitted from now on, or nobody. */
  LiveSettings onWaitTime(@Nullable LongConsumer nanos);

  /** Sets who hears the run time of tasks submitted from now on, or nobody. */
  LiveSettings onRunTime(@Nullable LongConsumer nanos);

  /**
   * Takes all the settings above from a builder, except who hears the times. What the builder
   * leaves unset goes back to its default.
   */
  LiveSettings adopt(PoolBuilder builder);
}
