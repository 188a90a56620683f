package dev.pool.spring.internal.settings;

import static dev.pool.spring.internal.settings.Keys.DEFAULTS;
import static dev.pool.spring.internal.settings.Keys.EXECUTORS;
import static dev.pool.spring.internal.settings.Keys.GLOBALS;
import static dev.pool.spring.internal.settings.Keys.SCHEDULERS;
import static dev.pool.spring.internal.settings.Keys.SECTIONS;

import dev.pool.spring.internal.settings.Keys.Entry;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells a mistyped or misplaced key of ours from somebody else's {@code pool.size}, and finds the
 * key that was meant. Inside our sections every unknown key is a mistake; outside, only one that
 * looks like ours.
 */
final class KeyMistakes {
  private static final int NEAR = 2;

  /** Likely guesses at the keys that name a primary pool, too far off to be found by spelling. */
  private static final Map<String, String> GUESSES =
      Map.of(
          "primaryexecutor", Keys.PRIMARY,
          "defaultexecutor", Keys.PRIMARY,
          "defaultscheduler", Keys.PRIMARY_SCHEDULER,
          "schedulerprimary", Keys.PRIMARY_SCHEDULER);

  private final Collection<Entry> pools;

  KeyMistakes(Collection<Entry> pools) {
    this.pools = pools;
  }

  Optional<ConfigurationProblem> explain(Property property) {
    List<String> words = property.words();
    if (!property.isUnderPrefix()) {
      return underWrongPrefix(property).map(meant -> unknown(property, meant));
    }
    Optional<String> section = Keys.find(words.get(1), SECTIONS);
    if (section.isPresent()) {
      return Optional.of(inSection(section.get(), property));
    }
    return outsideSections(property).map(meant -> unknown(property, meant));
  }

  /** A typo in a variable's name would make a new pool and leave the intended one as it is. */
  Optional<ConfigurationProblem> checkName(Entry entry) {
    if (!entry.first().variable()) {
      return Optional.empty();
    }
    // Names that differ in a digit, like shard1 and shard2, are no typos.
    String letters = entry.name().replaceAll("\\d", "");
    return pools.stream()
        .filter(other -> !other.first().variable())
        .map(Entry::name)
        .filter(other -> Spelling.distance(letters, other.replaceAll("\\d", "")) == 1)
        .findFirst()
        .map(
            other ->
                entry
                    .first()
                    .problem(
                        "No file has a pool '" + entry.name() + "', but there is '" + other + "'.",
                        "Correct the name or, for a new pool, add " + entry.key() + " to a file."));
  }

  /** Catches {@code pools.executors} and a block that was indented under {@code spring}. */
  private static Optional<String> underWrongPrefix(Property property) {
    List<String> words = property.words();
    int section = words.size() - 3;
    boolean ours =
        section > 0
            && property.settingIndex(0) >= 0
            && Keys.find(words.get(section), List.of(EXECUTORS, SCHEDULERS)).isPresent()
            && Keys.find(property.join(0, section), List.of("pools", "spring.pool")).isPresent();
    return ours ? Optional.of(property.joinFrom(section)) : Optional.empty();
  }

  private ConfigurationProblem inSection(String section, Property property) {
    List<String> words = property.words();
    String example = section + (section.equals(DEFAULTS) ? "" : ".<name>") + ".core-size";
    String fix = "Write settings below it, such as pool." + example + ".";
    if (words.size() == 2) {
      return property.problem("It takes no value of its own.", fix);
    }
    if (property.key().contains(words.get(1) + "[") && words.get(2).matches("\\d+")) {
      return property.problem("pool." + section + " is a map, not a list.", fix);
    }
    Optional<String> global = Keys.find(words.get(words.size() - 1), GLOBALS);
    if (global.isPresent()) {
      boolean ofSchedulers = section.equals(SCHEDULERS) && global.get().equals(Keys.PRIMARY);
      return unknown(property, ofSchedulers ? Keys.PRIMARY_SCHEDULER : global.get());
    }
    if (Spelling.uniform(property.key()).contains("awaittermination")) {
      return unknown(property, Keys.SHUTDOWN_TIMEOUT);
    }
    if (Keys.find(words.get(2), SECTIONS).isPresent() && words.size() > 3) {
      return unknown(property, property.joinFrom(2));
    }
    if (section.equals(DEFAULTS)) {
      return unknown(property, DEFAULTS + "." + nearestSetting(property, 2));
    }
    if (property.settingIndex(2) == 2) {
      return unknown(property, section + ".<name>." + nearestSetting(property, 2));
    }
    if (words.size() == 3) {
      return property.problem("A pool takes no value of its own.", fix);
    }
    int nameEnd = endOfKnownName(property);
    String name = property.join(2, nameEnd);
    return unknown(property, section + "." + name + "." + nearestSetting(property, nameEnd));
  }

  private int endOfKnownName(Property property) {
    for (int end = property.words().size() - 1; property.variable() && end > 3; end--) {
      if (pool(property.join(2, end)).isPresent()) {
        return end;
      }
    }
    return 3;
  }

  private Optional<String> outsideSections(Property property) {
    String rest = property.joinFrom(1);
    String guessed = GUESSES.get(Spelling.uniform(rest.replace(".", "")));
    if (guessed != null && !pools.isEmpty()) {
      return Optional.of(guessed);
    }
    String global = Spelling.nearest(rest, GLOBALS);
    if (Spelling.distance(rest.replace(".", ""), global) <= NEAR) {
      return Optional.of(global);
    }
    List<String> words = property.words();
    int setting = property.settingIndex(1);
    String section = Spelling.nearest(words.get(1), SECTIONS);
    if (words.size() > 2 && Spelling.distance(words.get(1), section) <= NEAR) {
      // pool.default.size and POOL_SCHEDULER_HOST may well be somebody else's.
      boolean ours = setting > 0 || !(property.variable() || section.equals(DEFAULTS));
      return ours ? Optional.of(section + "." + property.joinFrom(2)) : Optional.empty();
    }
    if (setting < 0) {
      return Optional.empty();
    }
    String key = nearestSetting(property, setting);
    if (setting == 1) {
      // POOL_MAX_SIZE is commonly a database's.
      boolean ours = !property.variable() && !pools.isEmpty();
      return ours ? Optional.of(DEFAULTS + "." + key) : Optional.empty();
    }
    Optional<Entry> pool = pool(property.join(1, setting));
    if (pool.isPresent()) {
      return Optional.of(pool.get().section() + "." + pool.get().name() + "." + key);
    }
    return property.variable()
        ? Optional.empty()
        : Optional.of(EXECUTORS + "." + words.get(setting - 1) + "." + key);
  }

  private Optional<Entry> pool(String name) {
    return pools.stream().filter(entry -> Spelling.same(entry.name(), name)).findFirst();
  }

  private static String nearestSetting(Property property, int from) {
    int exact = property.settingIndex(from);
    return Setting.nearest(property.joinFrom(Math.max(exact, from)).replace(".", "")).key();
  }

  private static ConfigurationProblem unknown(Property property, String meant) {
    return property.problem("There is no such key.", "Did you mean pool." + meant + "?");
  }
}
