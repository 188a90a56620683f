package dev.pool.spring.metrics;

import dev.pool.spring.PoolAutoConfiguration;
import dev.pool.spring.PoolRegistry;
import dev.pool.spring.internal.RecentTimes;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/** Publishes meters for every pool whenever the application has a {@link MeterRegistry}. */
@AutoConfiguration(after = PoolAutoConfiguration.class)
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnClass(MeterRegistry.class)
@ConditionalOnBean(value = PoolRegistry.class, search = SearchStrategy.CURRENT)
public class PoolMetricsAutoConfiguration {

  @Bean
  PoolMeters poolMeters(
      PoolRegistry pools, ObjectProvider<MeterRegistry> registries, RecentTimes recent) {
    return new PoolMeters(pools, registries, recent);
  }

  @Bean
  RecentTimes poolRecentTimes() {
    return new RecentTimes();
  }
}
