package dev.pool.spring.internal.settings;

import dev.pool.FrameworkAccess;
import dev.pool.InvalidSettingsException;
import dev.pool.InvalidSettingsException.Problem;
import dev.pool.PoolBuilder;
import dev.pool.spring.internal.settings.Keys.Entry;
import dev.pool.spring.internal.settings.Values.BadValueException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.core.env.ConfigurableEnvironment;

/** Converts the sorted properties, has the builder check them, and collects every problem. */
final class ConfigurationReader {
  final List<ConfigurationProblem> problems = new ArrayList<>();
  final Keys keys;
  private final ConfigurableEnvironment environment;

  ConfigurationReader(ConfigurableEnvironment environment) {
    this.environment = environment;
    this.keys = new Keys(Property.listIn(environment), problems);
  }

  <T> Optional<T> global(String key, Class<T> type) {
    Property property = keys.globals.get(key);
    if (property == null) {
      return Optional.empty();
    }
    try {
      String text = resolve(property);
      return text.isEmpty() ? Optional.empty() : Optional.of(Values.parse(text, type));
    } catch (BadValueException bad) {
      problems.add(property.problem(bad.reason(), bad.fix));
      return Optional.empty();
    }
  }

  List<PoolDefinition> pools(LazyBeans lazyBeans) {
    Written defaults = convert(keys.defaults);
    List<PoolDefinition> pools = new ArrayList<>();
    for (Entry entry : keys.entries()) {
      pools.add(new PoolDefinition(entry, checkedValues(entry, defaults), lazyBeans));
    }
    return List.copyOf(pools);
  }

  /** The values that could be read, and the settings whose values could not. */
  private record Written(Map<Setting, Object> values, Set<Setting> unreadable) {}

  private Written convert(Map<Setting, Property> properties) {
    Written written = new Written(new TreeMap<>(), new HashSet<>());
    properties.forEach(
        (setting, property) -> {
          try {
            String text = resolve(property);
            if (!text.isEmpty()) {
              Object value = setting.parse(property.key(), text, Policies.DEFAULT_BLOCK_TIMEOUT);
              written.values().put(setting, value);
            }
          } catch (BadValueException bad) {
            written.unreadable().add(setting);
            problems.add(property.problem(bad.reason(), bad.fix));
          }
        });
    return written;
  }

  private String resolve(Property property) throws BadValueException {
    try {
      return environment.resolveRequiredPlaceholders(property.text()).strip();
    } catch (IllegalArgumentException unresolved) {
      throw new BadValueException(
          unresolved.getMessage() + ".", "Define it, or give it a default: ${name:default}.");
    }
  }

  private Map<Setting, Object> checkedValues(Entry entry, Written defaults) {
    Written own = convert(entry.settings());
    Map<Setting, Object> values = new TreeMap<>(defaults.values());
    values
        .keySet()
        .removeIf(setting -> entry.scheduler() && !setting.reachesSchedulersFromDefaults());
    values.putAll(own.values());
    for (Problem problem : check(entry, values)) {
      Setting setting = settingOf(problem);
      if (problem.cannotAct() && !own.values().containsKey(setting)) {
        values.remove(setting);
      }
    }
    Set<Setting> unreadable = new HashSet<>(own.unreadable());
    unreadable.addAll(defaults.unreadable());
    for (Problem problem : check(entry, values)) {
      // A problem that involves an unreadable setting may vanish once that is mended.
      if (unreadable.stream().noneMatch(setting -> problem.cause().contains(setting.key()))) {
        Setting setting = settingOf(problem);
        Map<Setting, Property> from =
            own.values().containsKey(setting) ? entry.settings() : keys.defaults;
        String cause = "In pool '" + entry.name() + "', " + problem.cause();
        problems.add(from.getOrDefault(setting, entry.first()).problem(cause, problem.fix()));
      }
    }
    return values;
  }

  private static Setting settingOf(Problem problem) {
    return Setting.named(problem.setting()).orElseThrow();
  }

  private static List<Problem> check(Entry entry, Map<Setting, Object> values) {
    // No pool is built, so no bean is asked for.
    PoolBuilder builder = PoolDefinition.builder(entry.name(), values, reference -> reference);
    try {
      FrameworkAccess.check(builder, entry.scheduler());
      return List.of();
    } catch (InvalidSettingsException invalid) {
      return invalid.problems();
    }
  }
}
