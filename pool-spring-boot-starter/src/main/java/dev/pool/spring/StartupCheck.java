package dev.pool.spring;

import dev.pool.spring.settings.ConfigurationProblem;
import dev.pool.spring.settings.PoolConfiguration;
import dev.pool.spring.settings.PoolConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Once the beans exist, reports in one go what would fail later, and then builds the pools. */
final class StartupCheck implements SmartInitializingSingleton {
  private static final Log log = LogFactory.getLog(StartupCheck.class);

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
    if (async.isActive()) {
      problems.addAll(new AsyncMethodCheck(beans, async.interceptor()).run());
    }
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
    configuration.resolveBeans(beans);
    registry.managed().forEach(ManagedPool::get);
    if (async.isActive()) {
      async.interceptor().prepare(configuration);
    }
    warnOfPrimaryBean(beans);
  }

  private static void warnOfPrimaryBean(ConfigurableListableBeanFactory beans) {
    for (String name : OtherBeans.names(beans, Executor.class)) {
      if (OtherBeans.definition(beans, name).isPrimary()) {
        log.warn(
            "The executor '%s' is @Primary, so Spring injects it even where a parameter is named after a pool. Inject pools with @Qualifier or as PoolExecutor."
                .formatted(name));
      }
    }
  }
}
