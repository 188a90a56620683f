package dev.pool.spring.internal.settings;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;

/**
 * Describes {@code pool.*} to the configuration processor, and so to editors. It is not a bean:
 * {@link PoolConfiguration} reads the properties.
 */
@ConfigurationProperties("pool")
public class PoolProperties {
  /** Executor that serves bare Async methods, MVC async requests and a plain Executor. */
  private @Nullable String primary;

  /** Scheduler that serves bare Scheduled methods and a plain TaskScheduler. */
  private @Nullable String primaryScheduler;

  /** One deadline for draining all pools when the application stops. */
  private Duration shutdownTimeout = Duration.ofSeconds(20);

  /** Whether to switch on Async methods if the application has not and an executor exists. */
  private boolean enableAsync = true;

  /** Settings for every executor. Schedulers take only the thread, handler and context settings. */
  @NestedConfigurationProperty
  private final SinglePoolProperties defaults = new SinglePoolProperties();

  /** Executors by name. Each becomes a PoolExecutor bean of that name. */
  private final Map<String, SinglePoolProperties> executors = new LinkedHashMap<>();

  /** Schedulers by name. Each becomes a PoolScheduler bean of that name. */
  private final Map<String, SinglePoolProperties> schedulers = new LinkedHashMap<>();

  public @Nullable String getPrimary() {
    return primary;
  }

  public void setPrimary(@Nullable String primary) {
    this.primary = primary;
  }

  public @Nullable String getPrimaryScheduler() {
    return primaryScheduler;
  }

  public void setPrimaryScheduler(@Nullable String primaryScheduler) {
    this.primaryScheduler = primaryScheduler;
  }

  public Duration getShutdownTimeout() {
    return shutdownTimeout;
  }

  public void setShutdownTimeout(Duration shutdownTimeout) {
    this.shutdownTimeout = shutdownTimeout;
  }

  public boolean isEnableAsync() {
    return enableAsync;
  }

  public void setEnableAsync(boolean enableAsync) {
    this.enableAsync = enableAsync;
  }

  public SinglePoolProperties getDefaults() {
    return defaults;
  }

  public Map<String, SinglePoolProperties> getExecutors() {
    return executors;
  }

  public Map<String, SinglePoolProperties> getSchedulers() {
    return schedulers;
  }
}
