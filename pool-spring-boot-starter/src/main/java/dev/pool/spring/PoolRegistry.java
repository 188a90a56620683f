package dev.pool.spring;

import dev.pool.ThreadPool;
import dev.pool.spring.internal.managed.ManagedPools;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ConfigurableApplicationContext;

/** The executors and schedulers that this application context made from {@code pool.*}. */
public final class PoolRegistry {
  private final ManagedPools managed;

  PoolRegistry(ConfigurableApplicationContext context) {
    ObjectProvider<PoolCustomizer> customizers = context.getBeanProvider(PoolCustomizer.class);
    managed =
        new ManagedPools(
            context,
            (name, builder) ->
                customizers.orderedStream().forEach(each -> each.customize(name, builder)));
  }

  /**
   * Returns the pools by name, without those shared with a parent context. Each stays the same
   * object for the life of the context.
   */
  public Map<String, ThreadPool> pools() {
    return managed.built();
  }

  /** Makes the bean through which the starter's other packages reach the pools. */
  ManagedPools managed() {
    return managed;
  }
}
