package dev.pool.spring.internal.settings;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * One property as somebody wrote it.
 *
 * @param key the whole key
 * @param words the key's parts
 * @param variable whether it is an environment variable, where a name or setting may span words
 * @param text the value, stripped, with its placeholders still in it
 * @param origin where it was written
 * @param source the name of its property source
 */
record Property(
    String key, List<String> words, boolean variable, String text, String origin, String source) {
  static final String PREFIX = "pool";

  private static final Pattern WORD = Pattern.compile("\\[([^\\]]*)]|[^.\\[]+");
  // Boot drops such characters from keys, and with them a byte order mark before a file's first
  // key.
  private static final Pattern LEADING_NON_ASCII = Pattern.compile("^\\P{ASCII}+");

  /** Lists the properties that mention a pool in their key, those that take precedence first. */
  static List<Property> listIn(ConfigurableEnvironment environment) {
    List<Property> found = new ArrayList<>();
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource names
          && source.getUnderlyingSource() instanceof EnumerablePropertySource<?> raw) {
        found.addAll(dottedKeys(raw, raw.getName()));
        EmptyYamlMaps.restore(raw).stream()
            .flatMap(restored -> dottedKeys(restored, raw.getName()).stream())
            .filter(restored -> restored.text().isEmpty() && !raw.containsProperty(restored.key()))
            .forEach(found::add);
        if (raw instanceof SystemEnvironmentPropertySource) {
          addVariables(names, raw.getName(), found);
        }
      }
    }
    return found;
  }

  /** Reads raw keys, as Boot's names lose letters beyond ASCII and a key's second spelling. */
  private static List<Property> dottedKeys(EnumerablePropertySource<?> source, String sourceName) {
    List<Property> found = new ArrayList<>();
    for (String raw : source.getPropertyNames()) {
      if (raw.contains(".") && raw.toLowerCase(Locale.ROOT).contains(PREFIX)) {
        String key = LEADING_NON_ASCII.matcher(raw).replaceFirst("");
        List<String> words =
            WORD.matcher(key)
                .results()
                .map(word -> requireNonNullElse(word.group(1), word.group()).strip())
                .toList();
        String origin = PropertySourceOrigin.get(source, raw).toString();
        String text = textOf(source.getProperty(raw));
        found.add(new Property(key, words, false, text, origin, sourceName));
      }
    }
    return found;
  }

  /** Leaves the mapping of variables to Boot, which knows the application's prefix for them. */
  private static void addVariables(
      IterableConfigurationPropertySource source, String sourceName, List<Property> found) {
    ConfigurationPropertyName prefix = ConfigurationPropertyName.of(PREFIX);
    for (ConfigurationPropertyName name : source.filter(prefix::isAncestorOf)) {
      ConfigurationProperty property = source.getConfigurationProperty(name);
      if (property != null) {
        List<String> words =
            IntStream.range(0, name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.DASHED))
                .toList();
        String key = String.join("_", words).toUpperCase(Locale.ROOT);
        String origin = String.valueOf(property.getOrigin());
        found.add(new Property(key, words, true, textOf(property.getValue()), origin, sourceName));
      }
    }
  }

  private static String textOf(@Nullable Object value) {
    boolean empty = value == null || value.equals(Map.of()) || value.equals(List.of());
    return empty ? "" : String.valueOf(value).strip();
  }

  boolean isUnderPrefix() {
    return words.size() > 1 && Spelling.same(words.get(0), PREFIX);
  }

  /** Joins the words from one index up to, but without, another. */
  String join(int from, int to) {
    return String.join(variable ? "-" : ".", words.subList(from, to));
  }

  String joinFrom(int from) {
    return join(from, words.size());
  }

  /** Returns where a setting's name begins that ends the key, no earlier than given, or -1. */
  int settingIndex(int earliest) {
    int first = variable ? earliest : Math.max(earliest, words.size() - 1);
    return IntStream.range(first, words.size())
        .filter(index -> Setting.named(joinFrom(index)).isPresent())
        .findFirst()
        .orElse(-1);
  }

  ConfigurationProblem problem(String cause, String fix) {
    return new ConfigurationProblem(key, origin, cause, fix);
  }
}
