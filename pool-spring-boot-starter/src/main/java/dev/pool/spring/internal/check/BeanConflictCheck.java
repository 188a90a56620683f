package dev.pool.spring.internal.check;

import dev.pool.spring.internal.defaults.BootBean;
import dev.pool.spring.internal.defaults.OtherBeans;
import dev.pool.spring.internal.settings.ConfigurationProblem;
import dev.pool.spring.internal.settings.PoolConfiguration;
import dev.pool.spring.internal.settings.PoolDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Finds the application's beans that registering the pools would replace or put out of action. */
public final class BeanConflictCheck {
  private final PoolConfiguration configuration;
  private final ConfigurableListableBeanFactory beans;
  private final List<ConfigurationProblem> problems = new ArrayList<>();

  private BeanConflictCheck(
      PoolConfiguration configuration, ConfigurableListableBeanFactory beans) {
    this.configuration = configuration;
    this.beans = beans;
  }

  public static List<ConfigurationProblem> run(
      PoolConfiguration configuration,
      List<PoolDefinition> pools,
      ConfigurableListableBeanFactory beans) {
    BeanConflictCheck check = new BeanConflictCheck(configuration, beans);
    pools.forEach(check::checkName);
    for (BootBean boots : BootBean.values()) {
      String primary = boots.primary(configuration);
      if (primary != null && !primary.equals(boots.beanName)) {
        check.checkReplaced(boots);
      }
    }
    return check.problems;
  }

  /** Where overriding is allowed, Spring would replace the bean silently. */
  private void checkName(PoolDefinition pool) {
    String name = pool.name();
    BootBean boots = pool.scheduler() ? BootBean.SCHEDULER : BootBean.EXECUTOR;
    if (beans.containsBean(name)
        && !OtherBeans.isOurs(beans, name)
        && !(name.equals(boots.beanName) && OtherBeans.isBoots(beans, name))) {
      refuse(
          pool.key(),
          "A bean named '%s' exists already (%s). The executor beans are %s."
              .formatted(name, beans.getType(name, false), OtherBeans.names(beans, Executor.class)),
          "Rename the pool, or rename or remove that bean.");
    }
  }

  private void checkReplaced(BootBean boots) {
    if (boots.isDefinedIn(beans)) {
      for (Class<?> type : boots.shapedBy(beans)) {
        OtherBeans.usersNames(beans, type).forEach(name -> refuseIdle(boots, type, name));
      }
    } else if (beans.containsLocalBean(boots.beanName)) {
      refuse(
          boots.primaryKey,
          "It would replace your own bean '" + boots.beanName + "'.",
          "Remove " + boots.primaryKey + ", or rename or remove that bean.");
    }
  }

  private void refuseIdle(BootBean boots, Class<?> type, String name) {
    refuse(
        boots.primaryKey,
        "It replaces Spring Boot's %s, so the %s '%s' would stop acting on it."
            .formatted(boots.kind, type.getSimpleName(), name),
        ("Replace that bean with the pool's settings, a TaskDecorator or a PoolCustomizer. If"
                + " it must stay and need not act on the pool, name the pool '%s' and remove %s.")
            .formatted(boots.beanName, boots.primaryKey));
  }

  private void refuse(String key, String cause, String fix) {
    problems.add(configuration.problem(key, cause, fix));
  }
}
