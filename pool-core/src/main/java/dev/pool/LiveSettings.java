package dev.pool;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings that {@link ThreadPool#reconfigure} can change on a running pool. Each is explained
 * at the {@link PoolBuilder} method of the same name.
 */
public sealed interface LiveSettings permits PoolBuilder, LiveChange {
  /** Sets the threads kept when idle. New threads start at once on waiting tasks. */
  default LiveSettings coreSize(int threads) {
    return set(builder -> builder.coreSize(threads));
  }

  /** Sets the most threads. Surplus threads finish their task and end. */
  default LiveSettings maxSize(int threads) {
    return set(builder -> builder.maxSize(threads));
  }

  /** Sets the most waiting tasks. Tasks that wait already stay, even above the new limit. */
  default LiveSettings queueCapacity(int tasks) {
    return set(builder -> builder.queueCapacity(tasks));
  }

  /** Sets the most waiting tasks of one key. Those that wait already stay. */
  default LiveSettings queueCapacityPerKey(int tasks) {
    return set(builder -> builder.queueCapacityPerKey(tasks));
  }

  /** Sets when threads beyond the core size start. */
  default LiveSettings growth(Growth growth) {
    return set(builder -> builder.growth(growth));
  }

  /** Sets the idle time after which a thread retires. */
  default LiveSettings keepAlive(Duration idleTime) {
    return set(builder -> builder.keepAlive(idleTime));
  }

  /** Sets whether core threads retire too. */
  default LiveSettings allowCoreThreadTimeout(boolean allow) {
    return set(builder -> builder.allowCoreThreadTimeout(allow));
  }

  /** Sets what happens to a task that meets a full pool. */
  default LiveSettings rejectionPolicy(RejectionPolicy policy) {
    return set(builder -> builder.rejectionPolicy(policy));
  }

  /** Sets the longest wait for room. */
  default LiveSettings blockTimeout(Duration timeout) {
    return set(builder -> builder.blockTimeout(timeout));
  }

  /** Sets the deadline for waiting, or none, for tasks submitted from now on. */
  default LiveSettings queueTimeout(@Nullable Duration timeout) {
    return set(builder -> builder.queueTimeout(timeout));
  }

  /** Sets the deadline for running, or none, for tasks submitted from now on. */
  default LiveSettings runTimeout(@Nullable Duration timeout) {
    return set(builder -> builder.runTimeout(timeout));
  }

  /** Sets how long tasks may wait with none starting before the pool reports a stall. */
  default LiveSettings stallAfter(Duration time) {
    return set(builder -> builder.stallAfter(time));
  }

  /** Sets who hears the wait of tasks submitted from now on, or nobody. */
  default LiveSettings onWaitTime(@Nullable LongConsumer nanos) {
    return set(builder -> builder.onWaitTime(nanos));
  }

  /** Sets who hears the run time of tasks submitted from now on, or nobody. */
  default LiveSettings onRunTime(@Nullable LongConsumer nanos) {
    return set(builder -> builder.onRunTime(nanos));
  }

  private LiveSettings set(Consumer<PoolBuilder> edit) {
    edit.accept(((LiveChange) this).builder); // A builder overrides every setter.
    return this;
  }
}
