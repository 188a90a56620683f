package dev.pool.spring.internal.settings;

import static java.util.stream.Collectors.joining;

import dev.pool.PoolSettings;
import java.util.LinkedHashMap;
import java.util.Map;

/** Shows settings to operators: camel-case names, and values as they would type them. */
public final class SettingsView {
  private SettingsView() {}

  /** Returns every setting that a pool reports. */
  public static Map<String, Object> of(PoolSettings settings) {
    Map<String, Object> view = new LinkedHashMap<>();
    for (Setting setting : Setting.ALL) {
      Object value = setting.valueIn(settings);
      if (value != null) {
        view.put(setting.camelCaseKey(), Values.display(value));
      }
    }
    return view;
  }

  /** Returns the settings that differ, each with its values under "from" and "to". */
  public static Map<String, Map<String, Object>> changes(PoolSettings before, PoolSettings after) {
    Map<String, Object> old = of(before);
    Map<String, Map<String, Object>> changes = new LinkedHashMap<>();
    of(after)
        .forEach(
            (name, value) -> {
              if (!value.equals(old.get(name))) {
                Map<String, Object> change = new LinkedHashMap<>();
                change.put("from", old.get(name));
                change.put("to", value);
                changes.put(name, change);
              }
            });
    return changes;
  }

  /** Returns the log line for a tuning, with changes such as {@code coreSize 4 -> 8}. */
  public static String tuned(String pool, String how, PoolSettings before, PoolSettings after) {
    String summary =
        changes(before, after).entrySet().stream()
            .map(
                each ->
                    each.getKey()
                        + " "
                        + each.getValue().get("from")
                        + " -> "
                        + each.getValue().get("to"))
            .collect(joining(", "));
    return "Pool '%s' was tuned %s: %s."
        .formatted(pool, how, summary.isEmpty() ? "no value changed" : summary);
  }

  /** Returns a constant as it is written in settings and tags, such as {@code no-thread}. */
  public static String nameOf(Enum<?> constant) {
    return Spelling.dashed(constant);
  }
}
