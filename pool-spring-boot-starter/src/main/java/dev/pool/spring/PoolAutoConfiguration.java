package dev.pool.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.Ordered;

/**
 * Makes a bean of each pool under {@code pool.*}; without any, it changes nothing. It comes last,
 * so that Spring Boot decides on its own executor and scheduler as if ours were not there. A slice
 * test gets the pools with {@code @ImportAutoConfiguration(PoolAutoConfiguration.class)}.
 */
@AutoConfiguration(
    after = {TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class})
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@Import(PoolBeanRegistrar.class)
@ImportRuntimeHints(PoolRuntimeHints.class)
public final class PoolAutoConfiguration {
  PoolAutoConfiguration() {}
}
