package dev.pool.spring.internal.settings;

import dev.pool.RejectionPolicy;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/**
 * A setting that names a bean.
 *
 * @param key the property that names it
 * @param beanName the bean's name
 * @param requiredType what the bean must be
 */
record BeanReference(String key, String beanName, Class<?> requiredType) {

  /** Says what is wrong if there is no such bean. */
  Optional<ConfigurationProblem> check(ListableBeanFactory beans, @Nullable String origin) {
    boolean exists = beans.containsBean(beanName);
    if (exists && beans.isTypeMatch(beanName, requiredType)) {
      return Optional.empty();
    }
    String type = requiredType.getSimpleName();
    String cause =
        exists
            ? "The bean '" + beanName + "' is no " + type + "."
            : "There is no bean named '" + beanName + "'.";
    String[] names = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, requiredType);
    String use =
        requiredType == RejectionPolicy.class
            ? "Use " + String.join(", ", Policies.names()) + " or the name of a bean of type "
            : "Use the name of a bean of type ";
    String known = names.length == 0 ? "; there is none yet." : ": " + Arrays.toString(names) + ".";
    return Optional.of(new ConfigurationProblem(key, origin, cause, use + type + known));
  }
}
