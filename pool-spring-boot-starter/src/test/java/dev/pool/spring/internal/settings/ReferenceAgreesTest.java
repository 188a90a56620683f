package dev.pool.spring.internal.settings;

import static dev.pool.spring.internal.settings.Sources.properties;
import static dev.pool.spring.internal.settings.Sources.read;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pool.FrameworkAccess;
import dev.pool.PoolBuilder;
import dev.pool.PoolSettings;
import dev.pool.ThreadPool;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds the settings reference, the configuration metadata and the builder together. */
@Timeout(60)
class ReferenceAgreesTest {
  private static final Map<String, JsonNode> METADATA = new HashMap<>();
  static final List<Setting> SETTINGS = Setting.ALL;
  private static String reference;

  @BeforeAll
  static void load() throws IOException {
    reference = Files.readString(Path.of("../docs/settings.md"));
    new ObjectMapper()
        .readTree(new File("target/classes/META-INF/spring-configuration-metadata.json"))
        .get("properties")
        .forEach(property -> METADATA.put(property.get("name").asText(), property));
  }

  @Test
  void theReferenceListsExactlyTheSettings() {
    assertThat(table("Settings of a pool").keySet())
        .containsExactlyElementsOf(Setting.ALL.stream().map(Setting::key).toList());
    assertThat(table("Rejection policies").keySet()).hasSameElementsAs(Policies.names());
  }

  @Test
  void theMetadataDescribesExactlyTheSettings() {
    List<String> keys = new ArrayList<>(table("Settings of the application").keySet());
    assertThat(keys).hasSameElementsAs(Keys.GLOBALS.stream().map(key -> "pool." + key).toList());
    Setting.ALL.stream().forEach(setting -> keys.add("pool.defaults." + setting.key()));
    keys.addAll(List.of("pool.executors", "pool.schedulers"));

    assertThat(METADATA.keySet())
        .filteredOn(key -> key.startsWith("pool."))
        .hasSameElementsAs(keys);
    assertThat(METADATA.values()).allMatch(property -> property.hasNonNull("description"));
  }

  @Test
  void everyPoolHasTheValueHintsOfTheDefaults() throws IOException {
    Map<String, List<String>> hints = new HashMap<>();
    new ObjectMapper()
        .readTree(new File("target/classes/META-INF/spring-configuration-metadata.json"))
        .get("hints")
        .forEach(hint -> hints.put(hint.get("name").asText(), hint.findValuesAsText("value")));

    for (String pool : List.of("pool.defaults.", "pool.executors.*.", "pool.schedulers.*.")) {
      assertThat(hints).containsKeys(pool + "thread-factory", pool + "uncaught-exception-handler");
      assertThat(hints.get(pool + "rejection-policy"))
          .hasSameElementsAs(
              pool.contains("schedulers") ? List.of("abort", "block") : Policies.names());
    }
  }

  @Test
  void theReferenceListsExactlyTheBuildersSetters() {
    List<String> listed = new ArrayList<>();
    table("Settings of a pool").values().forEach(row -> listed.add(row.get(2)));
    table("Only in code").keySet().forEach(cell -> listed.addAll(List.of(cell.split(", "))));

    assertThat(listed).hasSameElementsAs(setters(PoolBuilder.class));
  }

  @ParameterizedTest
  @FieldSource("SETTINGS")
  void aSettingHasOneMethodAndIsLiveEverywhereOrNowhere(Setting setting) {
    List<String> row = table("Settings of a pool").get(setting.key());

    assertThat(row.get(2)).isEqualTo(setting.camelCaseKey());
    assertThat(setting.isLive()).isEqualTo(row.get(3).equals("yes"));
  }

  @ParameterizedTest
  @FieldSource("SETTINGS")
  void aSettingHasOneDefault(Setting setting) {
    String documented = table("Settings of a pool").get(setting.key()).get(1);
    JsonNode metadata = METADATA.get("pool.defaults." + setting.key());
    Map<String, Object> actual =
        new HashMap<>(SettingsView.of(FrameworkAccess.check(ThreadPool.builder("<name>"), false)));
    actual.put(
        "context", Values.display(read(properties("pool.executors.a=")).pools().get(0).context()));
    String value = actual.getOrDefault(setting.camelCaseKey(), "").toString();

    switch (setting.key()) {
      case "core-size" -> {
        assertThat(documented).startsWith(value + ",");
        assertThat(metadata.get("description").asText()).endsWith("else " + value + ".");
      }
      case "max-size" -> {
        assertThat(documented).startsWith("core-size");
        assertThat(value).isEqualTo(actual.get("coreSize").toString());
      }
      case "daemon" -> assertThat(metadata.has("defaultValue")).isFalse();
      case "thread-name-prefix", "queue-timeout", "run-timeout" -> {
        assertThat(documented).isEqualTo(value);
        assertThat(metadata.has("defaultValue")).isFalse();
      }
      default ->
          assertThat(value).isEqualTo(documented).isEqualTo(metadata.path("defaultValue").asText());
    }
  }

  @Test
  void everySettingThatTheCoreReportsIsDeclared() {
    assertThat(PoolSettings.class.getRecordComponents())
        .extracting(RecordComponent::getName)
        .hasSameElementsAs(
            SettingsView.of(FrameworkAccess.check(ThreadPool.builder("a"), false)).keySet());
  }

  @Test
  void aSchedulersAndTheApplicationsDefaultsAgree() {
    Map<String, Object> scheduler =
        SettingsView.of(FrameworkAccess.check(ThreadPool.builder("a"), true));
    assertThat(reference)
        .contains("defaults to `" + scheduler.get("queueCapacity") + "`")
        .contains("`growth` defaults to `" + scheduler.get("growth") + "`");

    Map.of(
            "pool.shutdown-timeout",
            Values.display(read().shutdownTimeout()),
            "pool.enable-async",
            read().enableAsync())
        .forEach(
            (key, value) ->
                assertThat(value.toString())
                    .isEqualTo(table("Settings of the application").get(key).get(1))
                    .isEqualTo(METADATA.get(key).get("defaultValue").asText()));
  }

  private static Set<String> setters(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> method.getReturnType() == type)
        .map(Method::getName)
        .filter(name -> !name.equals("adopt"))
        .collect(toSet());
  }

  /** Returns the rows of the table under a heading, by their first cell. */
  private static Map<String, List<String>> table(String heading) {
    Map<String, List<String>> rows = new LinkedHashMap<>();
    reference
        .lines()
        .dropWhile(line -> !line.endsWith("# " + heading))
        .dropWhile(line -> !line.startsWith("| `"))
        .takeWhile(line -> line.startsWith("|"))
        .map(
            line ->
                Arrays.stream(line.replace("`", "").substring(1).split("\\|"))
                    .map(String::strip)
                    .toList())
        .forEach(cells -> rows.put(cells.get(0), cells));
    return rows;
  }
}
