package dev.pool.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Holds the dashboard, the alert rules and the operators' page to what the sample publishes. */
class MonitoringFilesTest extends RunningShop {
  private static final Path DOCS = Path.of("..", "docs");
  private static final Pattern SERIES = Pattern.compile("\\bexecutor_\\w+");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"prometheus-alerts.yml", "grafana-dashboard.json", "operations.md"})
  void everySeriesItNamesIsPublishedForEveryPool(String file) throws IOException {
    String text = Files.readString(DOCS.resolve(file));
    List<String> named = SERIES.matcher(text).results().map(MatchResult::group).toList();
    List<String> scrape = get("/actuator/prometheus").body().lines().toList();

    assertThat(pools).isNotEmpty();
    for (String pool : pools.keySet()) {
      Stream<String> published =
          scrape.stream()
              .filter(line -> line.contains("name=\"" + pool + "\""))
              .map(line -> line.substring(0, line.indexOf('{')))
              .distinct();
      assertThat(named).as("series of %s", pool).isNotEmpty().isSubsetOf(published.toList());
    }
  }

  @Test
  void alertRulesAreValid() throws Exception {
    promtool("check", "rules", "--lint-fatal", DOCS.resolve("prometheus-alerts.yml").toString());
  }

  @Test
  void eachAlertFiresOnTroubleAndOnlyThen() throws Exception {
    promtool("test", "rules", "src/test/resources/alert-scenarios.yml");
  }

  @Test
  void dashboardQueriesAreValidPromQl() throws Exception {
    String dashboard = Files.readString(DOCS.resolve("grafana-dashboard.json"));
    List<Map<String, String>> rules =
        json(dashboard.replace("$__rate_interval", "1m")).findValuesAsString("expr").stream()
            .map(query -> Map.of("record", "panel", "expr", query))
            .toList();
    assertThat(rules).isNotEmpty();
    Path file = folder.resolve("panels.json");
    JsonMapper.shared()
        .writeValue(file, Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));

    promtool("check", "rules", "--lint=none", file.toString());
  }

  private void promtool(String... arguments) throws Exception {
    Path output = folder.resolve("promtool.log");
    ProcessBuilder command = new ProcessBuilder(Tools.find("promtool").toString());
    command.command().addAll(List.of(arguments));
    int status =
        command.redirectErrorStream(true).redirectOutput(output.toFile()).start().waitFor();
    assertThat(status).as(Files.readString(output)).isZero();
  }
}
