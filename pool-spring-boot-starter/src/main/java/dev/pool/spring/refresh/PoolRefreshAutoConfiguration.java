package dev.pool.spring.refresh;

import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.managed.ManagedPools;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/** Applies changed {@code pool.*} properties on a refresh, if Spring Cloud is there. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnClass(name = PoolRefresher.EVENT)
@ConditionalOnBean(value = PoolRegistry.class, search = SearchStrategy.CURRENT)
public class PoolRefreshAutoConfiguration {

  @Bean
  PoolRefresher poolRefresher(ManagedPools pools, ConfigurableApplicationContext context) {
    return new PoolRefresher(pools, context);
  }
}
