package dev.pool.spring.internal.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sorts properties by what their keys mean. Boot's strict binding would either miss typos in
 * environment variables or refuse valid spellings of them.
 */
final class Keys {
  static final String PRIMARY = "primary";
  static final String PRIMARY_SCHEDULER = "primary-scheduler";
  static final String SHUTDOWN_TIMEOUT = "shutdown-timeout";
  static final String ENABLE_ASYNC = "enable-async";
  static final List<String> GLOBALS =
      List.of(PRIMARY, PRIMARY_SCHEDULER, SHUTDOWN_TIMEOUT, ENABLE_ASYNC);
  static final String DEFAULTS = "defaults";
  static final String EXECUTORS = "executors";
  static final String SCHEDULERS = "schedulers";
  static final List<String> SECTIONS = List.of(EXECUTORS, SCHEDULERS, DEFAULTS);

  private static final Pattern LIST_ITEM = Pattern.compile("^[^.]+\\.[^.]+\\[\\d+]");

  /** What was written for one pool, and the property that gave it its name. */
  record Entry(String section, String name, Property first, Map<Setting, Property> settings) {
    String key() {
      return Property.PREFIX + "." + section + "." + name;
    }

    boolean scheduler() {
      return section.equals(SCHEDULERS);
    }
  }

  final Map<String, Property> globals = new HashMap<>();
  final Map<Setting, Property> defaults = new TreeMap<>();
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final List<ConfigurationProblem> problems;

  /** Takes the properties in order of precedence, and adds to the problems. */
  Keys(List<Property> properties, List<ConfigurationProblem> problems) {
    this.problems = problems;
    List<Property> unknown = new ArrayList<>();
    for (Property property : properties) {
      if (!sort(property)) {
        unknown.add(property);
      }
    }
    KeyMistakes mistakes = new KeyMistakes(entries());
    unknown.forEach(property -> mistakes.explain(property).ifPresent(problems::add));
    entries().forEach(entry -> mistakes.checkName(entry).ifPresent(problems::add));
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  /** Finds what was written for a key, in its clean form or as typed, or for a whole pool. */
  @Nullable Property propertyAt(String key) {
    Map<String, Property> all = new HashMap<>();
    globals.forEach((name, property) -> all.put(Property.PREFIX + "." + name, property));
    defaults.values().forEach(property -> all.put(property.key(), property));
    for (Entry entry : entries()) {
      all.put(entry.key(), entry.first());
      entry
          .settings()
          .forEach((setting, property) -> all.put(entry.key() + "." + setting.key(), property));
      entry.settings().values().forEach(property -> all.put(property.key(), property));
    }
    return all.get(key);
  }

  /** Returns whether the key is one of ours. */
  private boolean sort(Property property) {
    List<String> words = property.words();
    if (!property.isUnderPrefix()) {
      return false;
    }
    Optional<String> global = find(property.joinFrom(1), GLOBALS);
    if (global.isPresent()) {
      put(globals, global.get(), property);
      return true;
    }
    String section = find(words.get(1), SECTIONS).orElse(null);
    if (section == null || LIST_ITEM.matcher(property.key()).find()) {
      return false;
    }
    if (words.size() == 2) {
      return property.text().isEmpty();
    }
    if (section.equals(DEFAULTS)) {
      Optional<Setting> setting = Setting.named(property.joinFrom(2));
      setting.ifPresent(found -> put(defaults, found, property));
      return setting.isPresent();
    }
    return sortIntoPool(section, property);
  }

  private boolean sortIntoPool(String section, Property property) {
    int settingIndex = property.settingIndex(3);
    int nameEnd = settingIndex < 0 ? property.words().size() : settingIndex;
    String name = property.join(2, nameEnd);
    if ((nameEnd > 3 && (settingIndex < 0 || !property.variable()))
        || (settingIndex < 0 && !property.text().isEmpty())
        || Spelling.uniform(name).isEmpty()
        || Spelling.same(name, DEFAULTS)) {
      return false;
    }
    Entry entry = entry(section, name, property);
    if (settingIndex >= 0) {
      put(entry.settings(), Setting.named(property.joinFrom(settingIndex)).orElseThrow(), property);
    }
    return true;
  }

  /** The lowest file spells a pool's name, so that no override renames a bean. */
  private Entry entry(String section, String name, Property property) {
    Entry known = entries.get(Spelling.uniform(name));
    if (known == null) {
      known = new Entry(section, name, property, new TreeMap<>());
    } else if (!known.section().equals(section)) {
      problems.add(
          property.problem(
              "'" + name + "' is both an executor and a scheduler.", "Rename one of the two."));
      return new Entry(section, name, property, new TreeMap<>());
    } else if (!property.variable() && !property.source().equals(known.first().source())) {
      known = new Entry(section, name, property, known.settings());
    }
    entries.put(Spelling.uniform(name), known);
    return known;
  }

  private <K> void put(Map<K, Property> written, K key, Property property) {
    written.putIfAbsent(key, property);
    Property winner = requireNonNull(written.get(key));
    if (winner.source().equals(property.source()) && !winner.text().equals(property.text())) {
      problems.add(
          property.problem(
              "It is also set, to another value, as " + winner.key() + ".",
              "Remove one of the two."));
    }
  }

  static Optional<String> find(String typed, List<String> words) {
    return words.stream().filter(word -> Spelling.same(word, typed)).findFirst();
  }
}
