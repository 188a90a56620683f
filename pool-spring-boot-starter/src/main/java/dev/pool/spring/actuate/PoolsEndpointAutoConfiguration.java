package dev.pool.spring.actuate;

import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.RecentTimes;
import dev.pool.spring.internal.managed.ManagedPools;
import dev.pool.spring.internal.settings.PoolDefinition;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.web.WebEndpointsSupplier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.core.Ordered;

/** Adds the endpoint {@code pools} if Actuator is there and the endpoint is exposed. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(value = PoolRegistry.class, search = SearchStrategy.CURRENT)
@ConditionalOnAvailableEndpoint(endpoint = PoolsEndpoint.class)
public class PoolsEndpointAutoConfiguration {

  @Bean
  PoolsEndpoint poolsEndpoint(
      PoolRegistry pools, ListableBeanFactory beans, ObjectProvider<RecentTimes> times) {
    return new PoolsEndpoint(pools, beans, times.getIfAvailable(RecentTimes::new));
  }

  @Bean
  @Primary
  @ConditionalOnBean(WebEndpointsSupplier.class)
  WebEndpointsSupplier poolsEndpointPaths(WebEndpointsSupplier discovered, ManagedPools pools) {
    return new PathPerPool(
        discovered, pools.configuration().pools().stream().map(PoolDefinition::name).toList());
  }

  @Bean
  WholeBodyAdvisor poolsEndpointBodyAdvisor() {
    return new WholeBodyAdvisor();
  }
}
