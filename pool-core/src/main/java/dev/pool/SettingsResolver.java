package dev.pool;

import static java.util.Objects.requireNonNullElse;

import dev.pool.InvalidSettingsException.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The one place that knows the defaults and refuses wrong or contradictory settings. */
final class SettingsResolver {
  private static final int UNBOUNDED = -1;
  private static final int CORE_SIZE = 8;
  private static final int ADAPTIVE_MAX_SIZE = 200;
  private static final int ADAPTIVE_VIRTUAL_MAX_SIZE = 10_000;
  private static final int QUEUE_CAPACITY = 10_000;
  private static final int TIMER_CAPACITY = 2_000_000;
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(60);
  private static final Duration BLOCK_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration STALL_AFTER = Duration.ofSeconds(60);
  private static final int VIRTUAL_THREADS_SINCE = 21;

  private final Draft given;
  private final boolean scheduler;
  private final PoolSettings settings;
  private final List<Problem> problems = new ArrayList<>();

  private SettingsResolver(Draft given, boolean scheduler) {
    this.given = given;
    this.scheduler = scheduler;
    this.settings = withDefaults(given, scheduler);
  }

  static PoolSettings resolve(Draft given, boolean scheduler) {
    SettingsResolver resolver = new SettingsResolver(given, scheduler);
    resolver.checkSizes();
    resolver.checkTimes();
    resolver.checkPolicy();
    resolver.checkThreads();
    resolver.checkUserQueue();
    if (!resolver.problems.isEmpty()) {
      throw new InvalidSettingsException(given.name, resolver.problems);
    }
    return resolver.settings;
  }

  /** Whether a block timeout can act under this policy. */
  static boolean mayWait(@Nullable RejectionPolicy policy) {
    return policy == BuiltInPolicy.CALLER_RUNS
        || !(policy == null || policy instanceof BuiltInPolicy);
  }

  private static PoolSettings withDefaults(Draft given, boolean scheduler) {
    int core = requireNonNullElse(given.live.coreSize, defaultCoreSize(given));
    int capacity = scheduler ? TIMER_CAPACITY : QUEUE_CAPACITY;
    RejectionPolicy policy =
        requireNonNullElse(given.live.rejectionPolicy, RejectionPolicy.abort());
    Duration blockTimeout = requireNonNullElse(given.live.blockTimeout, BLOCK_TIMEOUT);
    if (policy instanceof BuiltInPolicy.Block block) {
      blockTimeout = requireNonNullElse(given.live.blockTimeout, block.timeout());
      policy = RejectionPolicy.block(blockTimeout);
    }
    return new PoolSettings(
        core,
        requireNonNullElse(given.live.maxSize, Math.max(core, leastDefaultMaxSize(given))),
        given.queue != null
            ? capacityOf(given.queue)
            : requireNonNullElse(given.live.queueCapacity, capacity),
        requireNonNullElse(given.live.queueCapacityPerKey, UNBOUNDED),
        requireNonNullElse(
            given.live.growth, scheduler ? Growth.THREADS_FIRST : Growth.QUEUE_FIRST),
        requireNonNullElse(given.live.keepAlive, KEEP_ALIVE),
        given.live.allowCoreThreadTimeout,
        given.prestart,
        policy,
        blockTimeout,
        requireNonNullElse(given.threadNamePrefix, given.name + "-"),
        requireNonNullElse(given.daemon, given.virtualThreads),
        requireNonNullElse(given.threadPriority, Thread.NORM_PRIORITY),
        given.virtualThreads,
        given.queueOrder,
        given.live.queueTimeout,
        given.live.runTimeout,
        requireNonNullElse(given.live.stallAfter, STALL_AFTER));
  }

  private static int defaultCoreSize(Draft given) {
    if (given.live.growth != Growth.ADAPTIVE) {
      return requireNonNullElse(given.live.maxSize, CORE_SIZE);
    }
    int max = requireNonNullElse(given.live.maxSize, leastDefaultMaxSize(given));
    return Math.min(Runtime.getRuntime().availableProcessors(), max);
  }

  private static int leastDefaultMaxSize(Draft given) {
    if (given.live.growth != Growth.ADAPTIVE) {
      return 1;
    }
    return given.virtualThreads ? ADAPTIVE_VIRTUAL_MAX_SIZE : ADAPTIVE_MAX_SIZE;
  }

  private static int capacityOf(BlockingQueue<Runnable> queue) {
    long capacity = (long) queue.remainingCapacity() + queue.size();
    return capacity >= Integer.MAX_VALUE ? UNBOUNDED : (int) capacity;
  }

  private void checkSizes() {
    int core = settings.coreSize();
    int max = settings.maxSize();
    int capacity = settings.queueCapacity();
    if (given.name.isBlank()) {
      refuse("name", "is blank", "Give the pool a name.");
    }
    if (given.live.coreSize != null && core < 0) {
      refuse("core-size", "is " + core, "Use 0 or more.");
    }
    if (max < 1) {
      refuse("max-size", "is " + max, "Use 1 or more.");
    } else if (max < core) {
      refuse(
          "max-size",
          "is " + max + ", below core-size " + core,
          "Raise max-size or lower core-size.");
    }
    if (capacity < UNBOUNDED) {
      refuse(
          "queue-capacity",
          "is " + capacity,
          "Use a limit, 0 for direct hand-off or -1 for no limit.");
    } else if (scheduler && capacity == 0) {
      refuse("queue-capacity", "is 0, so this scheduler could hold no timer", "Use 1 or more.");
    }
    int perKey = settings.queueCapacityPerKey();
    if (perKey < 1 && perKey != UNBOUNDED) {
      refuse("queue-capacity-per-key", "is " + perKey, "Use 1 or more, or -1 for no limit.");
    }
    if (given.queue == null && settings.growth() == Growth.QUEUE_FIRST && max > Math.max(core, 1)) {
      String neverStart =
          "is " + max + ", but threads above core-size " + core + " could never start: ";
      if (scheduler) {
        refuse(
            "max-size",
            neverStart + "a scheduler does not grow when it is full",
            "Use growth threads-first.");
      } else if (capacity == UNBOUNDED) {
        refuse(
            "max-size",
            neverStart + "growth is queue-first and the queue is unbounded",
            "Set a queue-capacity, raise core-size or use growth threads-first.");
      }
    }
  }

  private void checkTimes() {
    if (settings.keepAlive().isNegative()) {
      refuse("keep-alive", "is " + settings.keepAlive(), "Use zero or more.");
    } else if (settings.keepAlive().isZero() && settings.allowCoreThreadTimeout()) {
      refuse(
          "keep-alive",
          "is 0 beside allow-core-thread-timeout, so every thread would end at once",
          "Use a time above zero.");
    }
    if (settings.blockTimeout().isNegative()) {
      refuse("block-timeout", "is " + settings.blockTimeout(), "Use zero or more.");
    }
    requirePositive("queue-timeout", settings.queueTimeout());
    requirePositive("run-timeout", settings.runTimeout());
    requirePositive("stall-after", settings.stallAfter());
  }

  private void checkPolicy() {
    RejectionPolicy policy = settings.rejectionPolicy();
    if (scheduler && policy != BuiltInPolicy.ABORT && !(policy instanceof BuiltInPolicy.Block)) {
      refuse(
          "rejection-policy",
          "is " + policy + ", which could run a timer early or lose it",
          "Use abort or block on a scheduler.");
    } else if (policy == BuiltInPolicy.DISCARD_OLDEST && settings.queueCapacity() == 0) {
      refuse(
          "rejection-policy",
          "is discard-oldest, but with queue-capacity 0 there is no oldest task",
          "Give the pool a queue, or use discard.");
    }
    if (given.live.blockTimeout != null && !mayWait(policy)) {
      refuse(
          "block-timeout",
          "cannot act, because rejection-policy is " + policy,
          "Remove it, or use rejection-policy block.",
          true);
    }
  }

  private void checkThreads() {
    int priority = settings.threadPriority();
    if (priority < Thread.MIN_PRIORITY || priority > Thread.MAX_PRIORITY) {
      refuse("thread-priority", "is " + priority, "Use 1 to 10.");
    }
    if (given.threadFactory != null) {
      String beside = "thread-factory";
      clash("thread-name-prefix", given.threadNamePrefix != null, beside);
      clash("daemon", given.daemon != null, beside);
      clash("thread-priority", given.threadPriority != null, beside);
      clash("virtual-threads", given.virtualThreads, beside);
    } else if (given.virtualThreads) {
      clash("daemon", !settings.daemon(), "virtual-threads");
      clash("thread-priority", given.threadPriority != null, "virtual-threads");
      int java = Runtime.version().feature();
      if (java < VIRTUAL_THREADS_SINCE) {
        refuse(
            "virtual-threads",
            "needs Java " + VIRTUAL_THREADS_SINCE + " or later, but this is Java " + java,
            "Run on a newer Java, or switch it off.");
      }
    }
  }

  private void checkUserQueue() {
    if (given.queue == null) {
      return;
    }
    String beside = "a queue of your own";
    clash("queue-capacity", given.live.queueCapacity != null, beside);
    clash("queue-capacity-per-key", settings.queueCapacityPerKey() > 0, beside);
    clash("queue-order", given.queueOrder != QueueOrder.FIFO, beside);
    clash("queue-timeout", given.live.queueTimeout != null, beside);
    clash("run-timeout", given.live.runTimeout != null, beside);
    clash("context", given.context != null, beside);
    clash("decorator", given.decorator != null, beside);
    clash("on-wait-time", given.onWaitTime != null, beside);
    clash("on-run-time", given.onRunTime != null, beside);
    clash("queue", scheduler, "a scheduler's timers");
  }

  private void requirePositive(String setting, @Nullable Duration time) {
    if (time != null && (time.isNegative() || time.isZero())) {
      refuse(setting, "is " + time, "Use a time above zero, or leave it unset.");
    }
  }

  private void clash(String setting, boolean isSet, String other) {
    if (isSet) {
      refuse(setting, "cannot act beside " + other, "Remove one of the two.", true);
    }
  }

  private void refuse(String setting, String cause, String fix) {
    refuse(setting, cause, fix, false);
  }

  /** Names the setting both as in a settings file and as in code. */
  private void refuse(String setting, String cause, String fix, boolean cannotAct) {
    StringBuilder method = new StringBuilder(setting);
    for (int dash = method.indexOf("-"); dash >= 0; dash = method.indexOf("-")) {
      method.deleteCharAt(dash).setCharAt(dash, Character.toUpperCase(method.charAt(dash)));
    }
    String names = setting.contentEquals(method) ? setting : setting + " (" + method + ")";
    problems.add(new Problem(setting, names + " " + cause + ".", fix, cannotAct));
  }
}
