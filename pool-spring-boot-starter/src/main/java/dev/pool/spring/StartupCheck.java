package dev.pool.spring;

import dev.pool.spring.settings.ConfigurationProblem;
import dev.pool.spring.settings.PoolConfiguration;
import dev.pool.spring.settings.PoolConfigurationException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Once the beans exist, reports in one go what would fail later, and then builds the pools. */
final class StartupCheck implements SmartInitializingSingleton {
  private final PoolRegistry registry;
  private final AsyncPostProcessor async;

  StartupCheck(PoolRegistry registry, AsyncPostProcessor async) {
    this.registry = registry;
    this.async = async;
  }

  @Override
  public void afterSingletonsInstantiated() {
    PoolConfiguration configuration = registry.configuration();
    ConfigurableListableBeanFactory beans = registry.context().getBeanFactory();
    // The registrar has checked the environment too, but under AOT that was at build time.
    List<ConfigurationProblem> problems =
        new ArrayList<>(EnvironmentCheck.run(configuration, registry.context().getEnvironment()));
    problems.addAll(configuration.missingBeans(beans));
    AnnotatedMethods methods = new AnnotatedMethods(beans);
    if (async.isActive()) {
      problems.addAll(new AsyncMethodCheck(beans, async.interceptor()).run(methods.async()));
    }
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
    configuration.resolveBeans(beans);
    registry.managed().forEach(ManagedPool::get);
    if (async.isActive()) {
      async.interceptor().prepare(configuration);
    }
    new BareMethods(configuration, beans, async).log(methods);
  }
}
