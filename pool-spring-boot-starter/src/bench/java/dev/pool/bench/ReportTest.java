package dev.pool.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final Path DOCS = Path.of("../docs");

  @TempDir Path directory;

  @Test
  void runReplacesItsOwnColumnsAndKeepsTheOthers() throws IOException {
    Path page = directory.resolve("page.md");
    Files.writeString(page, "<!-- results: headline -->\n<!-- end -->\n");

    new Report(List.of(result("execute-1", "25.0.1", 10))).write(page);
    new Report(List.of(result("execute-1", "17.0.1", 20), result("chains", "17.0.1", 25)))
        .write(page);
    new Report(List.of(result("execute-1", "17.0.2", 80))).write(page);

    assertThat(Files.readString(page))
        .contains("| Workload | Target | Lead (17) | Lead (25) | Pool (17) | Pool (25) |")
        .contains("| `execute`, one caller | 2 | 1.25 **missed** | 10.0 | 80 ns | 10 ns |")
        .contains("- **JDK 17.** Java 17.0.2", "- **JDK 25.** Java 25.0.1")
        .doesNotContain("17.0.1", "25 ns");
    assertThat(Files.readString(directory.resolve("performance.svg")))
        .contains(">1.25 missed<", ">10.0<");
  }

  @Test
  void resultsAreReadOnlyOnTheJdkThatMeasuredThem() throws IOException {
    ResultStore store = new ResultStore(directory);
    Result own = result("chains", Runtime.version().toString(), 20);
    store.save(own);
    Path saved = directory.resolve("java-" + own.java() + "-chains.json");
    Files.copy(saved, directory.resolve("java-11-chains.json"));

    assertThat(store.load()).containsExactly(own);
  }

  /** Fails when a workload is renamed in the suite alone, which would lose its figures. */
  @Test
  void publishedTablesAndChartSurviveBeingReadBack() throws IOException {
    String page = Files.readString(DOCS.resolve("performance.md"));
    for (Group group : Suite.GROUPS) {
      int start = page.indexOf("<!-- results: " + group.name());
      String region = page.substring(start, page.indexOf("<!-- end", start));
      Table table = new Table(group, region);

      assertThat(table.markdown().lines())
          .containsAll(region.lines().filter(line -> line.matches("[|-] .*")).toList());
      if (group.equals(Suite.HEADLINE)) {
        assertThat(DOCS.resolve("performance.svg")).hasContent(new Chart(group, table).svg());
      }
    }
  }

  private static Result result(String workload, String javaVersion, double ours) {
    var times = Map.of(Contender.OURS, List.of(ours), Contender.LINKED, List.of(100.0));
    return new Result(
        workload, javaVersion, 2, new Effort(1, 2, 1), List.of(), Map.of(Metric.TIME, times));
  }
}
