package dev.pool.spring;

import static org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;

import dev.pool.spring.internal.async.AsyncPostProcessor;
import dev.pool.spring.internal.async.EnablingAsync;
import dev.pool.spring.internal.check.BeanConflictCheck;
import dev.pool.spring.internal.check.EnvironmentCheck;
import dev.pool.spring.internal.check.FrozenPools;
import dev.pool.spring.internal.check.InjectionCheck;
import dev.pool.spring.internal.check.PoolTaskCheck;
import dev.pool.spring.internal.check.StartupCheck;
import dev.pool.spring.internal.defaults.BootBean;
import dev.pool.spring.internal.defaults.BootsExecutorChoice;
import dev.pool.spring.internal.defaults.DefaultExecutor;
import dev.pool.spring.internal.defaults.DefaultScheduler;
import dev.pool.spring.internal.defaults.OtherBeans;
import dev.pool.spring.internal.managed.ManagedPools;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import dev.pool.spring.internal.settings.PoolDefinition;
import dev.pool.spring.internal.shutdown.PoolLifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.AsyncExecutionAspectSupport;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.Conventions;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskExecutor;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.AsyncAnnotationBeanPostProcessor;

/**
 * Registers the bean definitions. Each is a constructor call with plain arguments, which Spring AOT
 * can turn into code. No pool is marked primary or fallback, because either outranks a parameter's
 * name and would inject the wrong pool.
 */
final class PoolBeanRegistrar implements ImportBeanDefinitionRegistrar {
  private static final String REGISTRY = "poolRegistry";

  private final ConfigurableEnvironment environment;
  private final DefaultListableBeanFactory beans;

  PoolBeanRegistrar(Environment environment, BeanFactory beans) {
    this.environment = (ConfigurableEnvironment) environment;
    this.beans = (DefaultListableBeanFactory) beans;
  }

  @Override
  public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry unused) {
    PoolConfiguration configuration = PoolConfiguration.read(environment);
    infrastructure(FrozenPools.class, FrozenPools.describe(configuration));
    List<PoolDefinition> pools = ManagedPools.notShared(beans, configuration);
    refuseMistakes(configuration, pools);
    if (configuration.pools().isEmpty()) {
      infrastructure(PoolTaskCheck.WithoutPools.class);
      return;
    }

    register(REGISTRY, PoolRegistry.class);
    RootBeanDefinition managed = infrastructure(ManagedPools.class);
    managed.setFactoryBeanName(REGISTRY);
    managed.setUniqueFactoryMethodName("managed");
    infrastructure(AsyncPostProcessor.class);
    infrastructure(InjectionCheck.class);
    infrastructure(StartupCheck.class);
    infrastructure(PoolLifecycle.class);
    if (needsAsync(configuration)) {
      infrastructure(EnablingAsync.class);
    }
    BootsExecutorChoice.preserve(beans, BootBean.EXECUTOR.successor(configuration));
    Stream.of(BootBean.values()).forEach(boots -> replace(boots, configuration));
    pools.forEach(this::registerPool);
    pools.forEach(pool -> addCamelCaseAlias(pool.name()));

    forward("poolDefaultExecutor", DefaultExecutor.class, Executor.class, defaultExecutor());
    if (configuration.primaryScheduler() != null
        || pools.stream().anyMatch(PoolDefinition::scheduler)) {
      forward(
          "poolDefaultScheduler",
          DefaultScheduler.class,
          TaskScheduler.class,
          OtherBeans.defaultScheduler(beans));
    }
  }

  private void refuseMistakes(PoolConfiguration configuration, List<PoolDefinition> pools) {
    List<ConfigurationProblem> problems =
        new ArrayList<>(EnvironmentCheck.run(configuration, environment));
    problems.addAll(BeanConflictCheck.run(configuration, pools, beans));
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
  }

  private void replace(BootBean boots, PoolConfiguration configuration) {
    String successor = boots.successor(configuration);
    if (successor != null) {
      if (boots.isDefinedIn(beans)) {
        beans.removeBeanDefinition(boots.beanName);
      }
      beans.registerAlias(successor, boots.beanName);
    }
  }

  /** Looks by type, because the post-processor's bean name differs between Spring 6 and 7. */
  private boolean needsAsync(PoolConfiguration configuration) {
    return configuration.enableAsync()
        && configuration.pools().stream().anyMatch(pool -> !pool.scheduler())
        && Stream.of(AsyncAnnotationBeanPostProcessor.class, AsyncExecutionAspectSupport.class)
            .allMatch(type -> beans.getBeanNamesForType(type, true, false).length == 0);
  }

  private void registerPool(PoolDefinition pool) {
    Class<?> type = pool.scheduler() ? PoolScheduler.class : PoolExecutor.class;
    RootBeanDefinition definition =
        register(pool.name(), type, new RuntimeBeanReference(REGISTRY), pool.name());
    // PoolLifecycle alone shuts the pools down, so it must exist even if start-up fails early.
    definition.setDestroyMethodName("");
    definition.setDependsOn(PoolLifecycle.class.getName());
  }

  /**
   * Lets a parameter {@code orderIo} find the pool {@code order-io}, unless a bean has the name.
   */
  private void addCamelCaseAlias(String name) {
    String alias = Conventions.attributeNameToPropertyName(name.replace('_', '-'));
    if (!beans.containsLocalBean(alias)
        && (!beans.containsBean(alias) || OtherBeans.isOurs(beans, alias))) {
      beans.registerAlias(name, alias);
    }
  }

  private @Nullable String defaultExecutor() {
    if (beans.containsBean(APPLICATION_TASK_EXECUTOR_BEAN_NAME)) {
      return APPLICATION_TASK_EXECUTOR_BEAN_NAME;
    }
    String only = OtherBeans.preferred(beans, Executor.class);
    return only != null ? only : OtherBeans.preferred(beans, TaskExecutor.class);
  }

  private void forward(String name, Class<?> forwarder, Class<?> type, @Nullable String target) {
    if (target == null) {
      return;
    }
    String[] candidates =
        BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
    if (!List.of(candidates).equals(List.of(beans.canonicalName(target)))) {
      register(name, forwarder, new RuntimeBeanReference(target)).setLazyInit(true);
    }
  }

  private RootBeanDefinition infrastructure(Class<?> type, Object... arguments) {
    RootBeanDefinition definition = register(type.getName(), type, arguments);
    definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
    definition.setLazyInit(false);
    return definition;
  }

  /** Constructor parameters beyond the given ones are autowired. */
  private RootBeanDefinition register(String name, Class<?> type, Object... arguments) {
    RootBeanDefinition definition = new RootBeanDefinition(type);
    definition.setAutowireMode(AbstractBeanDefinition.AUTOWIRE_CONSTRUCTOR);
    for (int i = 0; i < arguments.length; i++) {
      definition.getConstructorArgumentValues().addIndexedArgumentValue(i, arguments[i]);
    }
    beans.registerBeanDefinition(name, definition);
    return definition;
  }
}
