package dev.pool.spring.internal.settings;

import static java.util.Objects.requireNonNullElse;

import dev.pool.Growth;
import dev.pool.LiveSettings;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.QueueOrder;
import dev.pool.RejectionPolicy;
import dev.pool.spring.internal.settings.Values.BadValueException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Conventions;

/**
 * The settings of one pool and their way to the builder, which alone knows defaults and limits.
 * They are applied in this order: a block timeout must follow its policy.
 */
enum Setting {
  CORE_SIZE(Integer.class, Kind.LIVE),
  MAX_SIZE(Integer.class, Kind.LIVE),
  QUEUE_CAPACITY(Integer.class, Kind.LIVE),
  GROWTH(Growth.class, Kind.LIVE),
  KEEP_ALIVE(Duration.class, Kind.LIVE),
  ALLOW_CORE_THREAD_TIMEOUT(Boolean.class, Kind.LIVE),
  REJECTION_POLICY(RejectionPolicy.class, Kind.LIVE),
  BLOCK_TIMEOUT(Duration.class, Kind.LIVE),
  QUEUE_TIMEOUT(Duration.class, Kind.LIVE),
  RUN_TIMEOUT(Duration.class, Kind.LIVE),
  STALL_AFTER(Duration.class, Kind.LIVE),
  PRESTART(Boolean.class, Kind.FIXED),
  QUEUE_ORDER(QueueOrder.class, Kind.FIXED),
  THREAD_NAME_PREFIX(String.class, Kind.THREAD),
  DAEMON(Boolean.class, Kind.THREAD),
  THREAD_PRIORITY(Integer.class, Kind.THREAD),
  VIRTUAL_THREADS(Boolean.class, Kind.THREAD),
  THREAD_FACTORY(ThreadFactory.class, Kind.THREAD),
  UNCAUGHT_EXCEPTION_HANDLER(Thread.UncaughtExceptionHandler.class, Kind.THREAD),
  CONTEXT(ContextMode.class, Kind.THREAD);

  private enum Kind {
    /** Can change on a running pool. */
    LIVE,
    /** Needs a restart. */
    FIXED,
    /** Needs a restart, and schedulers take it from the defaults. */
    THREAD
  }

  /** Names from other pools whose nearest key by spelling would be the wrong one. */
  private static final Map<String, Setting> FOREIGN_NAMES =
      Map.of(
          "rejectedexecutionhandler", REJECTION_POLICY,
          "policy", REJECTION_POLICY,
          "size", CORE_SIZE,
          "poolsize", CORE_SIZE,
          "threads", CORE_SIZE,
          "minsize", CORE_SIZE,
          "queuesize", QUEUE_CAPACITY,
          "concurrencylimit", MAX_SIZE,
          "maximumpoolsize", MAX_SIZE,
          "prestartallcorethreads", PRESTART);

  private final Class<?> type;
  private final Kind kind;

  Setting(Class<?> type, Kind kind) {
    this.type = type;
    this.kind = kind;
  }

  /** Finds a setting by any spelling of its key. */
  static Optional<Setting> named(String typed) {
    return Arrays.stream(values()).filter(each -> Spelling.same(each.key(), typed)).findFirst();
  }

  /** Returns the setting that was most likely meant. */
  static Setting nearest(String typed) {
    List<String> keys = Arrays.stream(values()).map(Setting::key).toList();
    return FOREIGN_NAMES.getOrDefault(
        Spelling.uniform(typed), named(Spelling.nearest(typed, keys)).orElseThrow());
  }

  String key() {
    return Spelling.dashed(this);
  }

  String camelCaseKey() {
    return Conventions.attributeNameToPropertyName(key());
  }

  Class<?> type() {
    return type;
  }

  boolean isLive() {
    return kind == Kind.LIVE;
  }

  boolean reachesSchedulersFromDefaults() {
    return kind == Kind.THREAD;
  }

  /**
   * Returns a value of this setting's type, a {@link BeanReference} in its place, or {@link
   * Values#NONE} for a deadline that is switched off.
   *
   * @param blockTimeout what a block policy starts with
   */
  Object parse(String key, String text, Duration blockTimeout) throws BadValueException {
    Optional<RejectionPolicy> builtIn =
        this == REJECTION_POLICY ? Policies.named(text, blockTimeout) : Optional.empty();
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    if (type.isInterface()) {
      return new BeanReference(key, text, type);
    }
    if ((this == QUEUE_TIMEOUT || this == RUN_TIMEOUT) && text.equalsIgnoreCase(Values.NONE)) {
      return Values.NONE;
    }
    return Values.parse(text, type);
  }

  void applyTo(PoolBuilder builder, Object value) {
    switch (this) {
      case PRESTART -> builder.prestart((Boolean) value);
      case QUEUE_ORDER -> builder.queueOrder((QueueOrder) value);
      case THREAD_NAME_PREFIX -> builder.threadNamePrefix((String) value);
      case DAEMON -> builder.daemon((Boolean) value);
      case THREAD_PRIORITY -> builder.threadPriority((Integer) value);
      case VIRTUAL_THREADS -> builder.virtualThreads((Boolean) value);
      case THREAD_FACTORY -> builder.threadFactory((ThreadFactory) value);
      case UNCAUGHT_EXCEPTION_HANDLER ->
          builder.uncaughtExceptionHandler((Thread.UncaughtExceptionHandler) value);
      case CONTEXT -> {} // The starter's own: see PoolDefinition.context().
      default -> applyLive(builder, value);
    }
  }

  void applyLive(LiveSettings pool, Object value) {
    switch (this) {
      case CORE_SIZE -> pool.coreSize((Integer) value);
      case MAX_SIZE -> pool.maxSize((Integer) value);
      case QUEUE_CAPACITY -> pool.queueCapacity((Integer) value);
      case GROWTH -> pool.growth((Growth) value);
      case KEEP_ALIVE -> pool.keepAlive((Duration) value);
      case ALLOW_CORE_THREAD_TIMEOUT -> pool.allowCoreThreadTimeout((Boolean) value);
      case REJECTION_POLICY -> pool.rejectionPolicy((RejectionPolicy) value);
      case BLOCK_TIMEOUT -> pool.blockTimeout((Duration) value);
      case QUEUE_TIMEOUT -> pool.queueTimeout(value instanceof Duration time ? time : null);
      case RUN_TIMEOUT -> pool.runTimeout(value instanceof Duration time ? time : null);
      case STALL_AFTER -> pool.stallAfter((Duration) value);
      default -> throw new IllegalStateException(key() + " cannot change on a running pool.");
    }
  }

  /** Returns the value in force, or null for a setting that a pool does not report. */
  @Nullable Object valueIn(PoolSettings settings) {
    return switch (this) {
      case CORE_SIZE -> settings.coreSize();
      case MAX_SIZE -> settings.maxSize();
      case QUEUE_CAPACITY -> settings.queueCapacity();
      case GROWTH -> settings.growth();
      case KEEP_ALIVE -> settings.keepAlive();
      case ALLOW_CORE_THREAD_TIMEOUT -> settings.allowCoreThreadTimeout();
      case REJECTION_POLICY -> settings.rejectionPolicy();
      case BLOCK_TIMEOUT -> settings.blockTimeout();
      case QUEUE_TIMEOUT -> requireNonNullElse(settings.queueTimeout(), Values.NONE);
      case RUN_TIMEOUT -> requireNonNullElse(settings.runTimeout(), Values.NONE);
      case STALL_AFTER -> settings.stallAfter();
      case PRESTART -> settings.prestart();
      case QUEUE_ORDER -> settings.queueOrder();
      case THREAD_NAME_PREFIX -> settings.threadNamePrefix();
      case DAEMON -> settings.daemon();
      case THREAD_PRIORITY -> settings.threadPriority();
      case VIRTUAL_THREADS -> settings.virtualThreads();
      case THREAD_FACTORY, UNCAUGHT_EXCEPTION_HANDLER, CONTEXT -> null;
    };
  }
}
