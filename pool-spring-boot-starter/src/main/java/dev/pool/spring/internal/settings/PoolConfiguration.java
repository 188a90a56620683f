package dev.pool.spring.internal.settings;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.ConfigurableEnvironment;

/** All {@code pool.*} properties, read and checked at one moment. */
public final class PoolConfiguration {

  private final ConfigurableEnvironment environment;
  private final Keys keys;
  private final LazyBeans lazyBeans = new LazyBeans();
  private final List<PoolDefinition> pools;
  private final @Nullable String primary;
  private final @Nullable String primaryScheduler;
  private final Duration shutdownTimeout;
  private final boolean enableAsync;

  private PoolConfiguration(ConfigurableEnvironment environment) {
    ConfigurationReader reader = new ConfigurationReader(environment);
    this.environment = environment;
    keys = reader.keys;
    pools = reader.pools(lazyBeans);
    primary = poolName(reader, Keys.PRIMARY, pools);
    primaryScheduler = poolName(reader, Keys.PRIMARY_SCHEDULER, pools);
    enableAsync =
        reader.global(Keys.ENABLE_ASYNC, Boolean.class).orElse(PoolProperties.ENABLE_ASYNC);
    shutdownTimeout =
        reader
            .global(Keys.SHUTDOWN_TIMEOUT, Duration.class)
            .orElse(Duration.ofSeconds(PoolProperties.SHUTDOWN_SECONDS));
    if (shutdownTimeout.isNegative()) {
      reader.problems.add(
          problem(global(Keys.SHUTDOWN_TIMEOUT), "It is negative.", "Use zero or more."));
    }
    refuse(reader.problems);
  }

  private static @Nullable String poolName(
      ConfigurationReader reader, String key, List<PoolDefinition> pools) {
    List<String> names = pools.stream().map(PoolDefinition::name).toList();
    return reader
        .global(key, String.class)
        .map(typed -> Keys.find(typed, names).orElse(typed))
        .orElse(null);
  }

  /**
   * Reads the properties as they are now.
   *
   * @throws PoolConfigurationException with every mistake in them
   */
  public static PoolConfiguration read(ConfigurableEnvironment environment) {
    return new PoolConfiguration(environment);
  }

  /** Returns the executors and schedulers. */
  public List<PoolDefinition> pools() {
    return pools;
  }

  /** Returns {@code pool.primary}, spelt like the pool it means if there is one, or null. */
  public @Nullable String primary() {
    return primary;
  }

  /** Returns {@code pool.primary-scheduler} in the way of {@link #primary}. */
  public @Nullable String primaryScheduler() {
    return primaryScheduler;
  }

  /** Returns the one deadline for draining all pools. */
  public Duration shutdownTimeout() {
    return shutdownTimeout;
  }

  /** Returns whether the starter may switch on {@code @Async}. */
  public boolean enableAsync() {
    return enableAsync;
  }

  /** Returns a problem for each setting that names no bean of the right type. */
  public List<ConfigurationProblem> missingBeans(ListableBeanFactory beans) {
    return beanReferences()
        .flatMap(reference -> reference.check(beans, originOf(reference.key())).stream())
        .toList();
  }

  /**
   * Looks up the beans that settings name, so that the builders of this configuration still have
   * them while the context closes. Call it once the singletons exist.
   *
   * @throws PoolConfigurationException if one is missing
   */
  public void resolveBeans(ListableBeanFactory beans) {
    refuse(missingBeans(beans));
    beanReferences().forEach(reference -> lazyBeans.get(reference, beans));
  }

  private Stream<BeanReference> beanReferences() {
    return pools.stream().flatMap(pool -> pool.beanReferences().stream()).distinct();
  }

  /** Returns the definition here of a pool from another configuration. */
  public Optional<PoolDefinition> counterpartOf(PoolDefinition other) {
    return pools.stream().filter(pool -> pool.key().equals(other.key())).findFirst();
  }

  /** Returns the keys that differ from the running configuration and act only after a restart. */
  public List<String> restartKeys(PoolConfiguration running) {
    List<String> changed = new ArrayList<>();
    if (!Objects.equals(primary, running.primary)) {
      changed.add(global(Keys.PRIMARY));
    }
    if (!Objects.equals(primaryScheduler, running.primaryScheduler)) {
      changed.add(global(Keys.PRIMARY_SCHEDULER));
    }
    if (!shutdownTimeout.equals(running.shutdownTimeout)) {
      changed.add(global(Keys.SHUTDOWN_TIMEOUT));
    }
    if (enableAsync != running.enableAsync) {
      changed.add(global(Keys.ENABLE_ASYNC));
    }
    for (PoolDefinition pool : pools) {
      changed.addAll(
          running
              .counterpartOf(pool)
              .map(pool::restartKeys)
              .orElse(List.of(pool.key() + " (added)")));
    }
    for (PoolDefinition pool : running.pools) {
      if (counterpartOf(pool).isEmpty()) {
        changed.add(pool.key() + " (removed)");
      }
    }
    return changed;
  }

  /** Makes a problem with the origin of a property, ours or not, or of a pool's {@code key()}. */
  public ConfigurationProblem problem(String key, String cause, String fix) {
    return new ConfigurationProblem(key, originOf(key), cause, fix);
  }

  private @Nullable String originOf(String key) {
    Property ours = keys.propertyAt(key);
    if (ours != null) {
      return ours.origin();
    }
    ConfigurationPropertyName name = ConfigurationPropertyName.adapt(key, '.');
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      ConfigurationProperty property = source.getConfigurationProperty(name);
      if (property != null) {
        return Objects.toString(property.getOrigin(), null);
      }
    }
    return null;
  }

  private static String global(String name) {
    return Property.PREFIX + "." + name;
  }

  private static void refuse(List<ConfigurationProblem> problems) {
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
  }
}
