package dev.pool.spring.internal.defaults;

import static org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;
import static org.springframework.scheduling.config.TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME;

import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.task.SimpleAsyncTaskExecutorBuilder;
import org.springframework.boot.task.SimpleAsyncTaskExecutorCustomizer;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerBuilder;
import org.springframework.boot.task.SimpleAsyncTaskSchedulerCustomizer;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/**
 * Spring Boot's executor and scheduler. A pool takes the place of one if it is the primary pool of
 * its kind or, as any bean would, if it has the same name.
 */
public enum BootBean {
  EXECUTOR("executor", APPLICATION_TASK_EXECUTOR_BEAN_NAME, "pool.primary", "execution"),
  SCHEDULER("scheduler", DEFAULT_TASK_SCHEDULER_BEAN_NAME, "pool.primary-scheduler", "scheduling");

  public final String kind;
  public final String beanName;
  public final String primaryKey;
  public final String settingsPrefix;

  BootBean(String kind, String beanName, String primaryKey, String settings) {
    this.kind = kind;
    this.beanName = beanName;
    this.primaryKey = primaryKey;
    this.settingsPrefix = "spring.task." + settings + ".";
  }

  public @Nullable String primary(PoolConfiguration configuration) {
    return this == EXECUTOR ? configuration.primary() : configuration.primaryScheduler();
  }

  /** Returns the names of the pools of this kind. */
  public List<String> pools(PoolConfiguration configuration) {
    return configuration.pools().stream()
        .filter(pool -> pool.scheduler() == (this == SCHEDULER))
        .map(PoolDefinition::name)
        .toList();
  }

  /** Returns the name of the pool that takes this bean's place, or null. */
  public @Nullable String successor(PoolConfiguration configuration) {
    return pools(configuration).contains(beanName) ? beanName : primary(configuration);
  }

  /** Whether Spring Boot has defined it; it does not if the application has one of its own. */
  public boolean isDefinedIn(ConfigurableListableBeanFactory beans) {
    return beans.containsBeanDefinition(beanName) && OtherBeans.isBoots(beans, beanName);
  }

  /** Returns the types of the beans that shape the one which Spring Boot has defined. */
  public List<Class<?>> shapedBy(ConfigurableListableBeanFactory beans) {
    boolean virtual = beans.isTypeMatch(beanName, SimpleAsyncTaskExecutor.class);
    return switch (this) {
      case EXECUTOR ->
          virtual
              ? List.of(
                  SimpleAsyncTaskExecutorCustomizer.class, SimpleAsyncTaskExecutorBuilder.class)
              : List.of(
                  ThreadPoolTaskExecutorCustomizer.class, ThreadPoolTaskExecutorBuilder.class);
      case SCHEDULER ->
          virtual
              ? List.of(
                  SimpleAsyncTaskSchedulerCustomizer.class, SimpleAsyncTaskSchedulerBuilder.class)
              : List.of(
                  ThreadPoolTaskSchedulerCustomizer.class, ThreadPoolTaskSchedulerBuilder.class);
    };
  }
}
