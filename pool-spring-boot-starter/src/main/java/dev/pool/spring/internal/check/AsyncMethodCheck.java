package dev.pool.spring.internal.check;

import dev.pool.spring.PoolExecutorView;
import dev.pool.spring.internal.async.PoolAsyncInterceptor;
import dev.pool.spring.internal.check.AnnotatedMethods.BeanMethod;
import dev.pool.spring.internal.defaults.DefaultExecutor;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Finds the {@code Async} methods whose calls would fail, or would never reach their pool. */
final class AsyncMethodCheck {
  private static final String LISTENABLE_FUTURE =
      "org.springframework.util.concurrent.ListenableFuture";

  private final ConfigurableListableBeanFactory beans;
  private final PoolAsyncInterceptor interceptor;
  private final Set<ConfigurationProblem> problems = new LinkedHashSet<>();

  AsyncMethodCheck(ConfigurableListableBeanFactory beans, PoolAsyncInterceptor interceptor) {
    this.beans = beans;
    this.interceptor = interceptor;
  }

  Collection<ConfigurationProblem> run(Collection<BeanMethod> methods) {
    methods.forEach(this::check);
    return problems;
  }

  private void check(BeanMethod async) {
    String qualifier = interceptor.qualifierOf(async.method());
    String obstacle = obstacleToProxy(async);
    if (obstacle != null) {
      if (isPool(qualifier)) {
        refuse(
            async,
            "The method is %s, so Spring cannot intercept it and it would run on its caller."
                .formatted(obstacle),
            "Remove '%s' and call it from another bean, or remove @Async.".formatted(obstacle));
      }
    } else if (!qualifier.isEmpty() && executorsMatching(qualifier).isEmpty()) {
      refuse(
          async,
          "No executor is named '%s'. The executors are %s.".formatted(qualifier, executors()),
          "Use one of these names, or add the pool under pool.executors.");
    } else if (async.method().getReturnType().getName().equals(LISTENABLE_FUTURE)
        && isPool(qualifier)) {
      refuse(
          async,
          "The method returns ListenableFuture, which a pool cannot supply.",
          "Return CompletableFuture.");
    }
  }

  /** Returns the modifier that keeps the bean's proxy from seeing the method's calls, or null. */
  static @Nullable String obstacleToProxy(BeanMethod async) {
    Method method = async.method();
    int obstacles = Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL;
    boolean subclassed = async.beanType().getName().contains(ClassUtils.CGLIB_CLASS_SEPARATOR);
    if (!subclassed
        && !ClassUtils.getInterfaceMethodIfPossible(method, async.beanType()).equals(method)) {
      obstacles &= ~Modifier.FINAL; // An interface proxy need not override the method.
    }
    obstacles &= method.getModifiers();
    return obstacles == 0 ? null : Modifier.toString(obstacles);
  }

  private boolean isPool(String qualifier) {
    return qualifier.isEmpty()
        ? interceptor.defaultExecutor() instanceof PoolExecutorView
        : executorsMatching(qualifier).stream()
            .anyMatch(name -> beans.isTypeMatch(name, PoolExecutorView.class));
  }

  private void refuse(BeanMethod async, String cause, String fix) {
    Method method = async.method();
    String qualifier = interceptor.qualifierOf(method);
    String annotation = qualifier.isEmpty() ? "@Async" : "@Async(\"" + qualifier + "\")";
    problems.add(ConfigurationProblem.onMethod(annotation, method, cause, fix));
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
