package dev.pool.spring;

import dev.pool.spring.settings.ConfigurationProblem;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the {@code Async} methods whose first call would fail, lazy beans' included. */
final class AsyncMethodCheck {
  private static final Log log = LogFactory.getLog(AsyncMethodCheck.class);
  private static final String LISTENABLE_FUTURE =
      "org.springframework.util.concurrent.ListenableFuture";

  private final ConfigurableListableBeanFactory beans;
  private final PoolAsyncInterceptor interceptor;
  private final Set<ConfigurationProblem> problems = new LinkedHashSet<>();
  private final Set<String> bareMethods = new TreeSet<>();

  AsyncMethodCheck(ConfigurableListableBeanFactory beans, PoolAsyncInterceptor interceptor) {
    this.beans = beans;
    this.interceptor = interceptor;
  }

  Collection<ConfigurationProblem> run() {
    for (Class<?> type : beanClasses()) {
      boolean wholeClass = AnnotatedElementUtils.hasAnnotation(type, Async.class);
      for (Method method :
          ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
        boolean proxied = (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
        if (proxied && (wholeClass || AnnotatedElementUtils.hasAnnotation(method, Async.class))) {
          check(method);
        }
      }
    }
    if (!bareMethods.isEmpty() && beans.getBeanNamesForType(EnablingAsync.class).length > 0) {
      log.info(
          "The pool starter enabled @Async, so these methods, which name no executor, now run"
              + " asynchronously too: %s. Set pool.enable-async=false to prevent that."
                  .formatted(bareMethods));
    }
    return problems;
  }

  private Set<Class<?>> beanClasses() {
    Set<Class<?>> classes = new LinkedHashSet<>();
    for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
      Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
      if (type != null && AnnotationUtils.isCandidateClass(type, Async.class)) {
        classes.add(ClassUtils.getUserClass(type));
      }
    }
    return classes;
  }

  private void check(Method method) {
    String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
    String qualifier = interceptor.qualifierOf(method);
    String key = "@Async(\"" + qualifier + "\") on " + name;
    List<String> matches = executorsMatching(qualifier);
    if (qualifier.isEmpty()) {
      bareMethods.add(name);
    } else if (matches.isEmpty()) {
      problems.add(
          new ConfigurationProblem(
              key,
              method.getDeclaringClass().getName(),
              "No executor is named '%s'. The executors are %s.".formatted(qualifier, executors()),
              "Use one of these names, or add the pool under pool.executors."));
    }
    if (method.getReturnType().getName().equals(LISTENABLE_FUTURE)
        && (qualifier.isEmpty()
            ? interceptor.defaultExecutor() instanceof PoolExecutor
            : matches.stream().anyMatch(match -> OtherBeans.isOurs(beans, match)))) {
      problems.add(
          new ConfigurationProblem(
              key,
              method.getDeclaringClass().getName(),
              "The method returns ListenableFuture, which a pool cannot supply.",
              "Return CompletableFuture."));
    }
  }

  private List<String> executorsMatching(String qualifier) {
    return executors().stream()
        .filter(name -> BeanFactoryAnnotationUtils.isQualifierMatch(qualifier::equals, name, beans))
        .toList();
  }

  private List<String> executors() {
    return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, Executor.class))
        .filter(name -> !beans.isTypeMatch(name, DefaultExecutor.class))
        .sorted()
        .toList();
  }
}
