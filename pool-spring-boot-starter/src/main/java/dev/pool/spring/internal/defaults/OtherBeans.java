package dev.pool.spring.internal.defaults;

import static org.springframework.scheduling.config.TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME;

import dev.pool.spring.internal.managed.NamedPool;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.scheduling.TaskScheduler;

/** Looks at a context as it would be without the starter's beans, creating none. */
public final class OtherBeans {
  private OtherBeans() {}

  /** A {@code Bean} method is the application's own, even if it returns one of the pools. */
  public static boolean isOurs(ConfigurableBeanFactory beans, String name) {
    Class<?> type = beans.getType(name, false);
    return type != null && isOurs(type) && definition(beans, name).getFactoryMethodName() == null;
  }

  public static boolean isOurs(Class<?> type) {
    return NamedPool.class.isAssignableFrom(type)
        || type == DefaultExecutor.class
        || type == DefaultScheduler.class;
  }

  public static boolean isBoots(ConfigurableBeanFactory beans, String name) {
    String maker = definition(beans, name).getFactoryBeanName();
    return maker != null && maker.startsWith("org.springframework.boot.");
  }

  public static List<String> names(ConfigurableListableBeanFactory beans, Class<?> type) {
    return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false))
        .filter(name -> !isOurs(beans, name))
        .toList();
  }

  /** Leaves out Spring Boot's beans too. */
  public static List<String> usersNames(ConfigurableListableBeanFactory beans, Class<?> type) {
    return names(beans, type).stream().filter(name -> !isBoots(beans, name)).toList();
  }

  /** Returns the bean that Spring would pick by type alone, or null if there is no single one. */
  public static @Nullable String preferred(ConfigurableListableBeanFactory beans, Class<?> type) {
    List<String> names = names(beans, type);
    List<Predicate<AbstractBeanDefinition>> tieBreakers =
        List.of(
            definition -> true,
            AbstractBeanDefinition::isPrimary,
            AbstractBeanDefinition::isAutowireCandidate,
            definition -> !definition.isFallback(),
            AbstractBeanDefinition::isDefaultCandidate);
    for (Predicate<AbstractBeanDefinition> tieBreaker : tieBreakers) {
      List<String> left =
          names.stream().filter(name -> tieBreaker.test(definition(beans, name))).toList();
      if (left.size() == 1) {
        return left.get(0);
      }
    }
    return null;
  }

  /** Returns the bean on which a bare {@code Scheduled} method is to run. */
  public static @Nullable String defaultScheduler(ConfigurableListableBeanFactory beans) {
    if (beans.containsBean(DEFAULT_TASK_SCHEDULER_BEAN_NAME)
        && isOurs(beans, DEFAULT_TASK_SCHEDULER_BEAN_NAME)) {
      return DEFAULT_TASK_SCHEDULER_BEAN_NAME;
    }
    Class<?> type =
        names(beans, TaskScheduler.class).isEmpty()
            ? ScheduledExecutorService.class
            : TaskScheduler.class;
    String only = preferred(beans, type);
    return only == null && beans.containsBean(DEFAULT_TASK_SCHEDULER_BEAN_NAME)
        ? DEFAULT_TASK_SCHEDULER_BEAN_NAME
        : only;
  }

  public static RootBeanDefinition definition(ConfigurableBeanFactory beans, String name) {
    try {
      return (RootBeanDefinition) beans.getMergedBeanDefinition(name);
    } catch (NoSuchBeanDefinitionException registeredAsAnObject) {
      return new RootBeanDefinition();
    }
  }
}
