package dev.pool;

import dev.pool.internal.base.Hooks;
import java.lang.Thread.UncaughtExceptionHandler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings as they were given. Null means "not set": {@link SettingsResolver} fills in the
 * defaults. Copies are clones, so that no field can be forgotten in one.
 */
final class Draft implements Cloneable {
  /** The settings that a running pool can change, and take over from another builder. */
  static final class Live implements Cloneable {
    @Nullable Integer coreSize;
    @Nullable Integer maxSize;
    @Nullable Integer queueCapacity;
    @Nullable Integer queueCapacityPerKey;
    @Nullable Growth growth;
    @Nullable Duration keepAlive;
    boolean allowCoreThreadTimeout;
    @Nullable RejectionPolicy rejectionPolicy;
    @Nullable Duration blockTimeout;
    @Nullable Duration queueTimeout;
    @Nullable Duration runTimeout;
    @Nullable Duration stallAfter;

    Live copy() {
      try {
        return (Live) clone();
      } catch (CloneNotSupportedException impossible) {
        throw new AssertionError(impossible);
      }
    }
  }

  final String name;
  Live live = new Live();
  boolean prestart;
  @Nullable String threadNamePrefix;
  @Nullable Boolean daemon;
  @Nullable Integer threadPriority;
  boolean virtualThreads;
  QueueOrder queueOrder = QueueOrder.FIFO;
  @Nullable ThreadFactory threadFactory;
  @Nullable BlockingQueue<Runnable> queue;
  @Nullable ManualClock clock;
  @Nullable Supplier<TaskContext> context;
  @Nullable UnaryOperator<Runnable> decorator;
  @Nullable LongConsumer onWaitTime;
  @Nullable LongConsumer onRunTime;
  @Nullable UncaughtExceptionHandler handler;
  private List<PoolListener> listeners = List.of();

  Draft(String name) {
    this.name = name;
  }

  void addListener(PoolListener listener) {
    listeners = Stream.concat(listeners.stream(), Stream.of(listener)).toList();
  }

  Hooks hooks() {
    return new Hooks(handler, listeners, context, decorator, onWaitTime, onRunTime);
  }

  Draft copy() {
    try {
      Draft copy = (Draft) clone();
      copy.live = live.copy();
      return copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
