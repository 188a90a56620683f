package dev.pool.spring;

import dev.pool.spring.settings.PoolConfiguration;
import dev.pool.spring.settings.PoolDefinition;
import java.util.List;
import org.springframework.beans.factory.HierarchicalBeanFactory;

/**
 * A child context sees its parent's properties too. It must not make the parent's pools a second
 * time, which would double their limits, so it shares each pool for which it sets nothing new.
 */
final class ParentPools {
  private ParentPools() {}

  /** Returns the pools that a context has to make itself. */
  static List<PoolDefinition> notShared(HierarchicalBeanFactory beans, PoolConfiguration ours) {
    PoolRegistry parent =
        beans.getParentBeanFactory() == null
            ? null
            : beans.getParentBeanFactory().getBeanProvider(PoolRegistry.class).getIfAvailable();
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
}
