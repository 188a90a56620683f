package dev.pool.spring.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.pool.LiveSettings;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.RejectionPolicy;
import dev.pool.spring.internal.settings.SinglePoolProperties.ReachesSchedulers;
import dev.pool.spring.internal.settings.Values.BadValueException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * One component of {@link SinglePoolProperties}, joined by its name to the core, which alone knows
 * defaults and limits: {@link PoolBuilder} takes the value, {@link LiveSettings} does if it can
 * change on a running pool, and {@link PoolSettings} may report it. There is one object for each.
 */
final class Setting implements Comparable<Setting> {
  static final List<Setting> ALL =
      Stream.of(SinglePoolProperties.class.getConstructors()[0].getParameters())
          .map(Setting::new)
          .toList();

  /** Names from other pools whose nearest key by spelling would be the wrong one. */
  private static final Map<String, String> FOREIGN_NAMES =
      Map.of(
          "rejectedexecutionhandler", "rejection-policy",
          "policy", "rejection-policy",
          "size", "core-size",
          "poolsize", "core-size",
          "threads", "core-size",
          "minsize", "core-size",
          "queuesize", "queue-capacity",
          "concurrencylimit", "max-size",
          "maximumpoolsize", "max-size",
          "prestartallcorethreads", "prestart");

  private final Parameter declared;
  private final Class<?> type;
  private final @Nullable Method setter;
  private final @Nullable Method liveSetter;
  private final @Nullable Method getter;

  private Setting(Parameter declared) {
    this.declared = declared;
    String name = declared.getName();
    // The context is the starter's own: see PoolDefinition.context().
    setter = declared.getType() == ContextMode.class ? null : builderMethod(name);
    type = setter == null ? declared.getType() : setter.getParameterTypes()[0];
    liveSetter = ClassUtils.getMethodIfAvailable(LiveSettings.class, name, type);
    getter = ClassUtils.getMethodIfAvailable(PoolSettings.class, name);
  }

  private static Method builderMethod(String name) {
    return Stream.of(PoolBuilder.class.getMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("PoolBuilder has no method " + name));
  }

  /** Finds a setting by any spelling of its key. */
  static Optional<Setting> named(String typed) {
    return ALL.stream().filter(each -> Spelling.same(each.camelCaseKey(), typed)).findFirst();
  }

  /** Returns the setting that was most likely meant. */
  static Setting nearest(String typed) {
    String bySpelling = Spelling.nearest(typed, ALL.stream().map(Setting::key).toList());
    return named(FOREIGN_NAMES.getOrDefault(Spelling.uniform(typed), bySpelling)).orElseThrow();
  }

  String key() {
    return DataObjectPropertyName.toDashedForm(camelCaseKey());
  }

  String camelCaseKey() {
    return declared.getName();
  }

  boolean isLive() {
    return liveSetter != null;
  }

  boolean reachesSchedulersFromDefaults() {
    return declared.isAnnotationPresent(ReachesSchedulers.class);
  }

  /** A time without a default is off until it is set. */
  private boolean canBeOff() {
    return type == Duration.class && !declared.isAnnotationPresent(DefaultValue.class);
  }

  /**
   * Returns a value of this setting's type, a {@link BeanReference} in its place, or {@link
   * Values#NONE} for a deadline that is switched off.
   *
   * @param blockTimeout what a block policy starts with
   */
  Object parse(String key, String text, Duration blockTimeout) throws BadValueException {
    Optional<RejectionPolicy> builtIn =
        type == RejectionPolicy.class ? Policies.named(text, blockTimeout) : Optional.empty();
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    if (type.isInterface()) {
      return new BeanReference(key, text, type);
    }
    if (canBeOff() && text.equalsIgnoreCase(Values.NONE)) {
      return Values.NONE;
    }
    return Values.parse(text, ClassUtils.resolvePrimitiveIfNecessary(type));
  }

  void applyTo(PoolBuilder builder, Object value) {
    if (setter != null) {
      set(setter, builder, value);
    }
  }

  void applyLive(LiveSettings pool, Object value) {
    set(requireNonNull(liveSetter), pool, value);
  }

  private void set(Method method, Object target, Object value) {
    ReflectionUtils.invokeMethod(
        method, target, canBeOff() && value.equals(Values.NONE) ? null : value);
  }

  /** Returns the value in force, or null for a setting that a pool does not report. */
  @Nullable Object valueIn(PoolSettings settings) {
    Object value = getter == null ? null : ReflectionUtils.invokeMethod(getter, settings);
    return value == null && canBeOff() ? Values.NONE : value;
  }

  /** Gives the order in which settings are applied. */
  @Override
  public int compareTo(Setting other) {
    return Integer.compare(ALL.indexOf(this), ALL.indexOf(other));
  }

  @Override
  public String toString() {
    return key();
  }
}
