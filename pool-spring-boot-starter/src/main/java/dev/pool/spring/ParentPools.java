package dev.pool.spring;

import dev.pool.spring.settings.PoolDefinition;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.beans.factory.HierarchicalBeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/**
 * A child context sees its parent's properties too. It must not make the parent's pools a second
 * time, which would double their limits, so it shares each pool for which it sets nothing new.
 */
final class ParentPools {
  private ParentPools() {}

  static boolean shares(
      HierarchicalBeanFactory child, Environment environment, PoolDefinition pool) {
    if (!(child.getParentBeanFactory() instanceof ListableBeanFactory parent)) {
      return false;
    }
    PoolRegistry theirs = parent.getBeanProvider(PoolRegistry.class).getIfAvailable();
    return theirs != null
        && theirs.configuration().counterpartOf(pool).isPresent()
        && written(theirs.context().getEnvironment(), pool).equals(written(environment, pool));
  }

  private static List<Map<String, String>> written(Environment environment, PoolDefinition pool) {
    Binder binder = Binder.get(environment);
    return Stream.of("pool.defaults", pool.key())
        .map(prefix -> ConfigurationPropertyName.adapt(prefix, '.'))
        .map(name -> binder.bind(name, Bindable.mapOf(String.class, String.class)).orElse(Map.of()))
        .toList();
  }
}
