package dev.pool.spring.internal.managed;

import dev.pool.PoolBuilder;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.HierarchicalBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** The pools that one application context makes itself, and the settings that it started with. */
public final class ManagedPools {
  private final PoolConfiguration configuration;
  private final PoolBuilders builders;
  private final Map<String, ManagedPool> managed = new LinkedHashMap<>();

  public ManagedPools(
      ConfigurableApplicationContext context, BiConsumer<String, PoolBuilder> customizers) {
    this.configuration = PoolConfiguration.read(context.getEnvironment());
    this.builders = new PoolBuilders(context, customizers);
    Supervisor supervisor =
        BeanFactoryUtils.beansOfTypeIncludingAncestors(context, Supervisor.class, false, false)
            .values()
            .stream()
            .findFirst()
            .orElse(Supervisor.NONE);
    for (PoolDefinition definition : notShared(context, configuration)) {
      managed.put(definition.name(), new ManagedPool(definition, builders, context, supervisor));
    }
  }

  /**
   * A child context sees its parent's properties too. It must not make the parent's pools a second
   * time, which would double their limits, so it shares each pool for which it sets nothing new.
   */
  public static List<PoolDefinition> notShared(
      HierarchicalBeanFactory beans, PoolConfiguration ours) {
    ManagedPools parent =
        beans.getParentBeanFactory() == null
            ? null
            : beans.getParentBeanFactory().getBeanProvider(ManagedPools.class).getIfAvailable();
    if (parent == null) {
      return ours.pools();
    }
    PoolConfiguration theirs = parent.configuration();
    List<String> otherKeys = ours.restartKeys(theirs);
    return ours.pools().stream()
        .filter(
            pool ->
                theirs.counterpartOf(pool).map(pool::differsLiveFrom).orElse(true)
                    || otherKeys.stream().anyMatch(key -> key.startsWith(pool.key() + ".")))
        .toList();
  }

  public PoolConfiguration configuration() {
    return configuration;
  }

  public PoolBuilders builders() {
    return builders;
  }

  public Collection<ManagedPool> all() {
    return managed.values();
  }

  public ManagedPool named(String name) {
    ManagedPool pool = managed.get(name);
    if (pool == null) {
      throw new IllegalStateException("Pool '" + name + "' is not configured under pool.*.");
    }
    return pool;
  }

  /** Builds those that nobody has used yet. */
  public Map<String, ThreadPool> built() {
    Map<String, ThreadPool> pools = new LinkedHashMap<>();
    managed.forEach((name, pool) -> pools.put(name, pool.get()));
    return Collections.unmodifiableMap(pools);
  }
}
