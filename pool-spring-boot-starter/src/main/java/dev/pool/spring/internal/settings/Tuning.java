package dev.pool.spring.internal.settings;

import dev.pool.InvalidSettingsException;
import dev.pool.ThreadPool;
import dev.pool.spring.internal.settings.Values.BadValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.springframework.beans.factory.ListableBeanFactory;

/** Changes a running pool from settings given as text, which is read as in a settings file. */
public final class Tuning {
  private final ThreadPool pool;
  private final ListableBeanFactory beans;
  private final Map<Setting, Object> values = new TreeMap<>();
  private final List<ConfigurationProblem> problems = new ArrayList<>();

  private Tuning(ThreadPool pool, ListableBeanFactory beans) {
    this.pool = pool;
    this.beans = beans;
  }

  /**
   * Applies all the settings or none.
   *
   * @throws PoolConfigurationException if a name or value cannot be read
   * @throws InvalidSettingsException if the pool refuses the result
   */
  public static void apply(ThreadPool pool, Map<String, ?> settings, ListableBeanFactory beans) {
    Tuning tuning = new Tuning(pool, beans);
    settings.forEach((key, value) -> tuning.read(key, Objects.toString(value, "").strip()));
    if (!tuning.problems.isEmpty()) {
      throw new PoolConfigurationException(tuning.problems);
    }
    pool.reconfigure(
        live -> tuning.values.forEach((setting, value) -> setting.applyLive(live, value)));
  }

  private void read(String key, String text) {
    Setting setting = Setting.named(key).orElse(null);
    if (setting == null) {
      refuse(
          key,
          "There is no such setting.",
          "Did you mean " + Setting.nearest(key).camelCaseKey() + "?");
    } else if (!setting.isLive()) {
      refuse(key, "It cannot change on a running pool.", "Change the configuration and restart.");
    } else if (text.isEmpty()) {
      refuse(key, "It has no value.", "Give one; 'none' switches a queue or run timeout off.");
    } else if (values.containsKey(setting)) {
      refuse(key, "It is given twice.", "Remove one of the two.");
    } else {
      try {
        keep(setting, setting.parse(key, text, pool.settings().blockTimeout()));
      } catch (BadValueException bad) {
        refuse(key, bad.reason(), bad.fix);
      }
    }
  }

  private void keep(Setting setting, Object value) {
    if (value instanceof BeanReference reference) {
      reference
          .check(beans, null)
          .ifPresentOrElse(problems::add, () -> keepBean(setting, reference));
    } else {
      values.put(setting, value);
    }
  }

  private void keepBean(Setting setting, BeanReference reference) {
    Object bean = beans.getBean(reference.beanName());
    values.put(setting, LazyBeans.standIn(reference, () -> bean));
  }

  private void refuse(String key, String cause, String fix) {
    problems.add(new ConfigurationProblem(key, null, cause, fix));
  }
}
