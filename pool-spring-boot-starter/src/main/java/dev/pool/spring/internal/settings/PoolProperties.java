package dev.pool.spring.internal.settings;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Describes {@code pool.*} to the configuration processor, and so to editors. It is not a bean:
 * {@link PoolConfiguration} reads the properties.
 *
 * @param primary Executor that serves bare Async methods, MVC async requests and a plain Executor.
 * @param primaryScheduler Scheduler that serves bare Scheduled methods and a plain TaskScheduler.
 * @param shutdownTimeout One deadline for draining all pools when the application stops.
 * @param enableAsync Whether to switch on Async methods if the application has not and an executor
 *     exists.
 * @param defaults Settings for every executor. Schedulers take only the thread, handler and context
 *     settings.
 * @param executors Executors by name. Each becomes a PoolExecutor bean of that name.
 * @param schedulers Schedulers by name. Each becomes a PoolScheduler bean of that name.
 */
@ConfigurationProperties("pool")
public record PoolProperties(
    String primary,
    String primaryScheduler,
    @DefaultValue(SHUTDOWN_SECONDS + "s") Duration shutdownTimeout,
    @DefaultValue("" + ENABLE_ASYNC) boolean enableAsync,
    @NestedConfigurationProperty SinglePoolProperties defaults,
    Map<String, SinglePoolProperties> executors,
    Map<String, SinglePoolProperties> schedulers) {
  static final int SHUTDOWN_SECONDS = 20;
  static final boolean ENABLE_ASYNC = true;
}
