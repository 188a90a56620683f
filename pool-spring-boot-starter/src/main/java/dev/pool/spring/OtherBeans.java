package dev.pool.spring;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Looks at a context as it would be without the starter's beans, creating none. */
final class OtherBeans {
  private OtherBeans() {}

  static boolean isOurs(BeanFactory beans, String name) {
    Class<?> type = beans.getType(name, false);
    return type != null && isOurs(type);
  }

  static boolean isOurs(Class<?> type) {
    return PoolBean.class.isAssignableFrom(type)
        || type == DefaultExecutor.class
        || type == DefaultScheduler.class;
  }

  static boolean isBoots(ConfigurableBeanFactory beans, String name) {
    String maker = definition(beans, name).getFactoryBeanName();
    return maker != null && maker.startsWith("org.springframework.boot.");
  }

  static List<String> names(ListableBeanFactory beans, Class<?> type) {
    return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false))
        .filter(name -> !isOurs(beans, name))
        .toList();
  }

  /** Returns the bean that Spring would pick by type alone, or null if there is no single one. */
  static @Nullable String preferred(ConfigurableListableBeanFactory beans, Class<?> type) {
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

  static RootBeanDefinition definition(ConfigurableBeanFactory beans, String name) {
    try {
      return (RootBeanDefinition) beans.getMergedBeanDefinition(name);
    } catch (NoSuchBeanDefinitionException registeredAsAnObject) {
      return new RootBeanDefinition();
    }
  }
}
