package dev.pool.spring;

import dev.pool.spring.settings.PoolConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.context.annotation.ConfigurationCondition.ConfigurationPhase;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.config.TaskManagementConfigUtils;

/**
 * Makes a bean of each pool under {@code pool.*}; without any, it changes nothing. It comes last,
 * so that Spring Boot decides on its own executor and scheduler as if ours were not there. A slice
 * test gets the pools with {@code @ImportAutoConfiguration(PoolAutoConfiguration.class)}.
 */
@AutoConfiguration(
    after = {TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class})
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@Import(PoolBeanRegistrar.class)
public final class PoolAutoConfiguration {
  PoolAutoConfiguration() {}

  /** A second {@code EnableAsync} would override the attributes of the user's. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(
      name = {
        TaskManagementConfigUtils.ASYNC_ANNOTATION_PROCESSOR_BEAN_NAME,
        TaskManagementConfigUtils.ASYNC_EXECUTION_ASPECT_BEAN_NAME
      },
      search = SearchStrategy.CURRENT)
  @Conditional(WantsAsync.class)
  @EnableAsync(proxyTargetClass = true)
  static class EnablingAsync {}

  static final class WantsAsync implements ConfigurationCondition {
    @Override
    public ConfigurationPhase getConfigurationPhase() {
      return ConfigurationPhase.REGISTER_BEAN;
    }

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      PoolConfiguration configuration =
          PoolConfiguration.read((ConfigurableEnvironment) context.getEnvironment());
      return configuration.enableAsync()
          && configuration.pools().stream().anyMatch(pool -> !pool.scheduler());
    }
  }
}
