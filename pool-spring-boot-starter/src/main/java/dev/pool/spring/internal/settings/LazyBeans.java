package dev.pool.spring.internal.settings;

import dev.pool.Rejection;
import dev.pool.RejectionPolicy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;

/**
 * Stands in for the beans that settings name. It looks them up late, since they may depend on a
 * service that uses the pool, and keeps them, since a closing context hands out no more beans.
 */
final class LazyBeans {
  private final Map<BeanReference, Object> found = new ConcurrentHashMap<>();

  Object get(BeanReference reference, BeanFactory beans) {
    // Not computeIfAbsent: making the bean may use the pool and so come back here.
    Object bean = found.get(reference);
    if (bean == null) {
      bean = beans.getBean(reference.beanName(), reference.requiredType());
      found.put(reference, bean);
    }
    return bean;
  }

  /** Returns an object of the required type that forwards to the bean. */
  static Object standIn(BeanReference reference, Supplier<Object> bean) {
    if (reference.requiredType() == RejectionPolicy.class) {
      return new NamedPolicy(reference.beanName(), bean);
    }
    if (reference.requiredType() == ThreadFactory.class) {
      return (ThreadFactory) worker -> ((ThreadFactory) bean.get()).newThread(worker);
    }
    return (Thread.UncaughtExceptionHandler)
        (thread, failure) -> handler(bean, failure).uncaughtException(thread, failure);
  }

  private static Thread.UncaughtExceptionHandler handler(Supplier<Object> bean, Throwable failure) {
    try {
      return (Thread.UncaughtExceptionHandler) bean.get();
    } catch (BeansException unavailable) {
      unavailable.addSuppressed(failure);
      throw unavailable;
    }
  }

  private record NamedPolicy(String name, Supplier<Object> bean) implements RejectionPolicy {
    @Override
    public void reject(Rejection rejection) {
      ((RejectionPolicy) bean.get()).reject(rejection);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
