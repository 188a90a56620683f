package dev.pool.spring.internal.check;

import dev.pool.spring.internal.async.AsyncPostProcessor;
import dev.pool.spring.internal.managed.ManagedPool;
import dev.pool.spring.internal.managed.ManagedPools;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;

/** Once the beans exist, reports in one go what would fail later, and then builds the pools. */
public final class StartupCheck implements SmartInitializingSingleton {
  private final ManagedPools pools;
  private final ConfigurableApplicationContext context;
  private final AsyncPostProcessor async;

  StartupCheck(
      ManagedPools pools, ConfigurableApplicationContext context, AsyncPostProcessor async) {
    this.pools = pools;
    this.context = context;
    this.async = async;
  }

  @Override
  public void afterSingletonsInstantiated() {
    PoolConfiguration configuration = pools.configuration();
    ConfigurableListableBeanFactory beans = context.getBeanFactory();
    // The registrar has checked the environment too, but under AOT that was at build time.
    List<ConfigurationProblem> problems =
        new ArrayList<>(EnvironmentCheck.run(configuration, context.getEnvironment()));
    problems.addAll(configuration.missingBeans(beans));
    AnnotatedMethods methods = new AnnotatedMethods(beans);
    if (async.isActive()) {
      problems.addAll(new AsyncMethodCheck(beans, async.interceptor()).run(methods.async()));
    }
    if (!problems.isEmpty()) {
      throw new PoolConfigurationException(problems);
    }
    configuration.resolveBeans(beans);
    pools.all().forEach(ManagedPool::get);
    if (async.isActive()) {
      async.interceptor().prepare(configuration);
    }
    new PoolTaskCheck(async)
        .run(methods); // It asks the pools, which a customizer may have changed.
    new BareMethods(configuration, beans, async).log(methods);
  }
}
