package dev.pool.spring.internal.async;

import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.ProxyAsyncConfiguration;

/**
 * Puts a {@link PoolAsyncInterceptor} in the place of Spring's on each proxy that {@code
 * EnableAsync} has made. It has no order, so it runs after Spring's post-processor.
 */
public final class AsyncPostProcessor implements BeanPostProcessor {
  private final ConfigurableListableBeanFactory beans;
  private final PoolAsyncInterceptor interceptor;

  AsyncPostProcessor(ConfigurableApplicationContext context) {
    beans = context.getBeanFactory();
    interceptor = new PoolAsyncInterceptor(beans);
  }

  public PoolAsyncInterceptor interceptor() {
    return interceptor;
  }

  /**
   * Whether {@code EnableAsync} is on in proxy mode. Spring's post-processor, if set up by hand or
   * in XML, may hold an executor or handler that we cannot see, and is left alone.
   */
  public boolean isActive() {
    return beans.getBeanNamesForType(ProxyAsyncConfiguration.class, false, false).length > 0;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String beanName) {
    if (bean instanceof Advised proxy && !proxy.isFrozen()) {
      for (Advisor advisor : proxy.getAdvisors()) {
        if (advisor instanceof AsyncAnnotationAdvisor async && isActive()) {
          proxy.replaceAdvisor(async, new DefaultPointcutAdvisor(async.getPointcut(), interceptor));
        }
      }
    }
    return bean;
  }
}
