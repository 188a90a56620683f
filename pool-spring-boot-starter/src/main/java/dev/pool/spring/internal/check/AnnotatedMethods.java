package dev.pool.spring.internal.check;

import static java.util.Objects.requireNonNull;

import dev.pool.spring.PoolTask;
import dev.pool.spring.internal.async.PoolAsyncInterceptor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The {@code Async}, {@code PoolTask} and {@code Scheduled} methods of a context's beans, lazy ones
 * included.
 */
final class AnnotatedMethods {
  private final Set<BeanMethod> async = new LinkedHashSet<>();
  private final Set<BeanMethod> bareScheduled = new LinkedHashSet<>();
  private final Set<BeanMethod> poolTasks = new LinkedHashSet<>();
  private final Set<Class<?>> poolTaskClassesWithoutAsync = new LinkedHashSet<>();

  /** The bean's type is that of its proxy, once it has one. */
  record BeanMethod(Class<?> beanType, Class<?> targetType, Method method) {
    boolean returnsWhatAPoolGives() {
      return PoolAsyncInterceptor.canServe(method);
    }

    /** Whether the proxy has the method: one that is made of interfaces has only theirs. */
    boolean isExposed() {
      return !Proxy.isProxyClass(beanType)
          || ClassUtils.getInterfaceMethodIfPossible(method, targetType)
              .getDeclaringClass()
              .isInterface();
    }

    String name() {
      return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }
  }

  AnnotatedMethods(ConfigurableListableBeanFactory beans) {
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> target = targetClassOf(beans, name);
      Class<?> beanType = beans.getType(name, false);
      if (target != null && beanType != null) {
        scan(beanType, ClassUtils.getUserClass(target));
      }
    }
  }

  /** The proxy that {@code EnableAsync} makes leaves no note of its target in the definition. */
  private static @Nullable Class<?> targetClassOf(
      ConfigurableListableBeanFactory beans, String name) {
    Object bean = beans.containsSingleton(name) ? beans.getSingleton(name) : null;
    return AopUtils.isJdkDynamicProxy(bean) && !(bean instanceof FactoryBean)
        ? AopProxyUtils.ultimateTargetClass(requireNonNull(bean))
        : AutoProxyUtils.determineTargetClass(beans, name);
  }

  Set<BeanMethod> async() {
    return async;
  }

  /** Returns those that name no scheduler. */
  Set<BeanMethod> bareScheduled() {
    return bareScheduled;
  }

  Set<BeanMethod> poolTasks() {
    return poolTasks;
  }

  Set<Class<?>> poolTaskClassesWithoutAsync() {
    return poolTaskClassesWithoutAsync;
  }

  private void scan(Class<?> beanType, Class<?> type) {
    if (!AnnotationUtils.isCandidateClass(type, List.of(Async.class, Scheduled.class))) {
      return;
    }
    boolean wholeClass = AnnotatedElementUtils.hasAnnotation(type, Async.class);
    boolean taskClass = AnnotatedElementUtils.hasAnnotation(type, PoolTask.class);
    boolean anyAsync = false;
    for (Method method : methodsOf(type)) {
      BeanMethod found = new BeanMethod(beanType, type, method);
      if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
          || (wholeClass && isMeantByClassAnnotation(method))) {
        async.add(found);
        anyAsync = true;
        if (taskClass && found.returnsWhatAPoolGives() && found.isExposed()) {
          poolTasks.add(found);
        }
      }
      if (AnnotatedElementUtils.hasAnnotation(method, PoolTask.class)) {
        poolTasks.add(found);
      }
      if (AnnotatedElementUtils.getMergedRepeatableAnnotations(
              method, Scheduled.class, Schedules.class)
          .stream()
          .anyMatch(schedule -> schedule.scheduler().isEmpty())) {
        bareScheduled.add(found);
      }
    }
    if (taskClass && !anyAsync) {
      poolTaskClassesWithoutAsync.add(type);
    }
  }

  /** Helpers are not, nor are the final methods that a base class happens to have. */
  private static boolean isMeantByClassAnnotation(Method method) {
    int modifiers = method.getModifiers();
    return !Modifier.isPrivate(modifiers)
        && !Modifier.isStatic(modifiers)
        && (!Modifier.isFinal(modifiers)
            || (Modifier.isPublic(modifiers)
                && AnnotatedElementUtils.hasAnnotation(method.getDeclaringClass(), Async.class)));
  }

  private static Method[] methodsOf(Class<?> type) {
    try {
      return ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS);
    } catch (IllegalStateException namesAnAbsentClass) {
      return new Method[0]; // Spring minds only when such a bean is asked for.
    }
  }
}
