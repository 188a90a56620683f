package dev.pool.spring.internal.check;

import dev.pool.spring.internal.defaults.OtherBeans;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfigurationException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Fails a bean that has a field or parameter named like a pool but got another executor there.
 * Spring passes over the name if the pool is not of the wanted class, or if a bean is primary.
 */
public final class InjectionCheck implements BeanPostProcessor {
  private final DefaultListableBeanFactory beans;
  private final Set<String> passed = ConcurrentHashMap.newKeySet();

  InjectionCheck(DefaultListableBeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String beanName) {
    if (passed.contains(beanName)) {
      return bean;
    }
    List<String> executors =
        Stream.of(beans.getDependenciesForBean(beanName)).filter(this::isExecutor).toList();
    if (!executors.isEmpty()) {
      for (DependencyDescriptor point : injectionPoints(bean, beanName)) {
        check(point, beanName, executors);
      }
      passed.add(beanName);
    }
    return bean;
  }

  private boolean isExecutor(String name) {
    Class<?> type = beans.containsBean(name) ? beans.getType(name, false) : null;
    return type != null && isExecutor(type);
  }

  private static boolean isExecutor(Class<?> type) {
    return Executor.class.isAssignableFrom(type) || TaskScheduler.class.isAssignableFrom(type);
  }

  private List<DependencyDescriptor> injectionPoints(Object bean, String beanName) {
    Class<?> type = ClassUtils.getUserClass(bean);
    Method factory = OtherBeans.definition(beans, beanName).getResolvedFactoryMethod();
    List<Executable> calls =
        new ArrayList<>(
            factory != null ? List.of(factory) : List.of(type.getDeclaredConstructors()));
    ReflectionUtils.doWithMethods(type, calls::add, InjectionCheck::isAutowired);

    List<DependencyDescriptor> points = new ArrayList<>();
    for (Executable call : calls) {
      for (int i = 0; i < call.getParameterCount(); i++) {
        points.add(new DependencyDescriptor(MethodParameter.forExecutable(call, i), false));
      }
    }
    ReflectionUtils.doWithFields(
        type,
        field -> points.add(new DependencyDescriptor(field, false)),
        InjectionCheck::isAutowired);
    return points;
  }

  private static boolean isAutowired(AnnotatedElement member) {
    MergedAnnotations annotations = MergedAnnotations.from(member);
    return annotations.isPresent(Autowired.class) || annotations.isPresent("jakarta.inject.Inject");
  }

  private void check(DependencyDescriptor point, String beanName, List<String> injected) {
    point.initParameterNameDiscovery(beans.getParameterNameDiscoverer());
    String name = point.getDependencyName();
    if (name == null
        || !isExecutor(point.getDependencyType())
        || !beans.containsBean(name)
        || !OtherBeans.isOurs(beans, name)
        || isChosenOnPurpose(point)) {
      return;
    }
    Set<String> chosen = new HashSet<>();
    Object got;
    try {
      got = beans.resolveDependency(point, beanName, chosen, null);
    } catch (NoUniqueBeanDefinitionException ambiguous) {
      return; // The bean exists, so Spring did not inject here.
    }
    Object pool = beans.getBean(name);
    // A constructor that Spring did not call has injected nothing.
    chosen.retainAll(injected);
    if (!chosen.isEmpty() && !pool.equals(got)) {
      throw new PoolConfigurationException(List.of(problem(point, chosen.iterator().next(), pool)));
    }
  }

  /** Spring's own classes mean none of the pools by their names. */
  private boolean isChosenOnPurpose(DependencyDescriptor point) {
    return point.getMember().getDeclaringClass().getName().startsWith("org.springframework.")
        || beans.getAutowireCandidateResolver().hasQualifier(point)
        || beans.getAutowireCandidateResolver().getSuggestedValue(point) != null
        || (point.getMember() instanceof Method setter
            && setter.getReturnType() == void.class
            && MergedAnnotations.from(setter).isPresent(Qualifier.class));
  }

  private static ConfigurationProblem problem(
      DependencyDescriptor point, String other, Object pool) {
    Class<?> owner = point.getMember().getDeclaringClass();
    Class<?> wanted = point.getDependencyType();
    String name = point.getDependencyName();
    boolean fits = wanted.isInstance(pool);
    return new ConfigurationProblem(
        "%s %s in %s".formatted(wanted.getSimpleName(), name, owner.getSimpleName()),
        owner.getName(),
        "It is named like a pool but gets the bean '%s', because %s."
            .formatted(
                other, fits ? "that is @Primary" : "the pool is no " + wanted.getSimpleName()),
        "%s. If you mean the other bean, add @Qualifier(\"%s\")."
            .formatted(
                fits
                    ? "Add @Qualifier(\"" + name + "\")"
                    : "Declare it as " + ClassUtils.getUserClass(pool).getSimpleName(),
                other));
  }
}
