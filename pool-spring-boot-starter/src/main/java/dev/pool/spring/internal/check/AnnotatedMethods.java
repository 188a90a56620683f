package dev.pool.spring.internal.check;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The {@code Async} and {@code Scheduled} methods of a context's beans, lazy ones included. */
final class AnnotatedMethods {
  private final Set<BeanMethod> async = new LinkedHashSet<>();
  private final Set<BeanMethod> bareScheduled = new LinkedHashSet<>();

  /** The bean's type is that of its proxy, once it has one. */
  record BeanMethod(Class<?> beanType, Method method) {
    String name() {
      return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }
  }

  AnnotatedMethods(ConfigurableListableBeanFactory beans) {
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> target = AutoProxyUtils.determineTargetClass(beans, name);
      Class<?> beanType = beans.getType(name, false);
      if (target != null && beanType != null) {
        scan(beanType, ClassUtils.getUserClass(target));
      }
    }
  }

  Set<BeanMethod> async() {
    return async;
  }

  /** Returns those that name no scheduler. */
  Set<BeanMethod> bareScheduled() {
    return bareScheduled;
  }

  private void scan(Class<?> beanType, Class<?> type) {
    if (!AnnotationUtils.isCandidateClass(type, List.of(Async.class, Scheduled.class))) {
      return;
    }
    boolean wholeClass = AnnotatedElementUtils.hasAnnotation(type, Async.class);
    for (Method method : methodsOf(type)) {
      if (AnnotatedElementUtils.hasAnnotation(method, Async.class)
          || (wholeClass && isMeantByClassAnnotation(method))) {
        async.add(new BeanMethod(beanType, method));
      }
      if (AnnotatedElementUtils.getMergedRepeatableAnnotations(
              method, Scheduled.class, Schedules.class)
          .stream()
          .anyMatch(schedule -> schedule.scheduler().isEmpty())) {
        bareScheduled.add(new BeanMethod(beanType, method));
      }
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
