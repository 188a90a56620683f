package dev.pool.spring.internal.settings;

import dev.pool.PoolBuilder;
import dev.pool.ThreadPool;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** The checked properties of one pool, with what it takes from {@code pool.defaults}. */
public final class PoolDefinition {
  private final Keys.Entry entry;
  private final Map<Setting, Object> values;
  private final LazyBeans lazyBeans;

  PoolDefinition(Keys.Entry entry, Map<Setting, Object> values, LazyBeans lazyBeans) {
    this.entry = entry;
    this.values = new TreeMap<>(values);
    this.lazyBeans = lazyBeans;
  }

  /** Returns the name of the pool and of its bean. */
  public String name() {
    return entry.name();
  }

  /** Returns the key above the pool's settings, such as {@code pool.executors.orders}. */
  public String key() {
    return entry.key();
  }

  /** Returns whether the pool is listed under {@code pool.schedulers}. */
  public boolean scheduler() {
    return entry.scheduler();
  }

  /** Returns what travels with the pool's tasks. */
  public ContextMode context() {
    return valueOf("context") instanceof ContextMode mode ? mode : ContextMode.MDC;
  }

  /** Returns the {@code daemon} setting, or null if it is not set. */
  public @Nullable Boolean daemon() {
    return (Boolean) valueOf("daemon");
  }

  /** Returns the {@code virtual-threads} setting, or null if it is not set. */
  public @Nullable Boolean virtualThreads() {
    return (Boolean) valueOf("virtual-threads");
  }

  private @Nullable Object valueOf(String key) {
    return values.get(Setting.named(key).orElseThrow());
  }

  /** Returns the handler, policy and thread factory beans that the settings name. */
  List<BeanReference> beanReferences() {
    return values.values().stream()
        .filter(BeanReference.class::isInstance)
        .map(BeanReference.class::cast)
        .toList();
  }

  /**
   * Returns a builder with these settings, except the context. Beans are looked up on first use, or
   * by {@link PoolConfiguration#resolveBeans}.
   */
  public PoolBuilder builder(BeanFactory beans) {
    return builder(name(), values, reference -> lazyBeans.get(reference, beans));
  }

  static PoolBuilder builder(
      String name, Map<Setting, Object> values, Function<BeanReference, Object> beans) {
    PoolBuilder builder = ThreadPool.builder(name);
    values.forEach(
        (setting, value) ->
            setting.applyTo(
                builder,
                value instanceof BeanReference reference
                    ? LazyBeans.standIn(reference, () -> beans.apply(reference))
                    : value));
    return builder;
  }

  /** Returns whether a setting that can change on a running pool differs from the other's. */
  public boolean differsLiveFrom(PoolDefinition other) {
    return differences(other).anyMatch(Setting::isLive);
  }

  /** Returns the keys that differ from the other's and cannot change on a running pool. */
  List<String> restartKeys(PoolDefinition other) {
    return differences(other)
        .filter(setting -> !setting.isLive())
        .map(setting -> key() + "." + setting.key())
        .toList();
  }

  private Stream<Setting> differences(PoolDefinition other) {
    return Setting.ALL.stream()
        .filter(setting -> !Objects.equals(comparable(setting), other.comparable(setting)));
  }

  /** A bean is the same whichever key names it. */
  private @Nullable Object comparable(Setting setting) {
    Object value = values.get(setting);
    return value instanceof BeanReference reference ? reference.beanName() : value;
  }
}
