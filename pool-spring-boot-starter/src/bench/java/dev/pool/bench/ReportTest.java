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
  private static final Effort EFFORT = new Effort(1, 2, 1);

  @TempDir Path directory;

  @Test
  void runReplacesItsOwnFiguresAndKeepsTheOthers() throws IOException {
    report(2, result("execute-1", "25.0.1", 10));
    report(2, result("execute-1", "17.0.1", 20), result("chains", "17.0.1", 25));

    assertThat(report(2, result("execute-1", "17.0.2", 80)))
        .contains("| Workload | Target | Lead (17) | Lead (25) | Pool (17) | Pool (25) |")
        .contains("| `execute`, one caller | 2 | 1.25 **missed** | 10.0 | 80 ns | 10 ns |")
        .contains("stages | 1.5 | 4.0 |  | 25 ns |  |")
        .containsPattern("JDK 17.{4}Java 17.0.2[^`]*: `execute-1`. Java 17.0.1[^`]*: `chains`. Not")
        .containsPattern("JDK 25.{4}Java 25.0.1[^`]*. Not measured: `execute-4`")
        .doesNotContain("20 ns");
    assertThat(Files.readString(directory.resolve("performance.svg")))
        .contains(">1.25 missed<", ">10.0<", ">4.0<");
  }

  @Test
  void failedRunRemovesItsOldFigures() throws IOException {
    report(2, result("execute-1", "17.0.1", 20), result("chains", "17.0.1", 25));

    assertThat(report(2, new Result("execute-1", "17.0.1", 2, EFFORT, List.of(), Map.of())))
        .contains("25 ns", "Not measured: `execute-1`")
        .doesNotContain("20 ns");
  }

  @Test
  void curveDoublesItsWidthAndEndsAtTheCores() {
    assertThat(Scaling.workloads())
        .filteredOn(point -> point.name.startsWith("scale-execute") && point.fits(12))
        .extracting(point -> point.callers + "/" + point.parameters.get("threads"))
        .containsExactly("1/1", "2/2", "4/4", "8/8", "12/12");
  }

  @Test
  void eachCurveComesFromOneMachine() throws IOException {
    report(6, point(1, "25", 6, 11), point(4, "25", 6, 14), point(6, "25", 6, 16));
    Result leftOver = point(4, "17", 4, 24);
    String before = report(4, point(1, "17", 4, 21), leftOver);
    assertThat(report(2, leftOver)).isEqualTo(before);

    String page = report(2, point(1, "17", 2, 31), point(2, "17", 2, 32), leftOver);

    assertThat(page)
        .containsSubsequence(
            "one thread and caller |", "| 31 ns | 11 ns |",
            "2 threads and callers |", "| 32 ns |  |",
            "4 threads and callers |", "|  | 14 ns |",
            "6 threads and callers |", "|  | 16 ns |")
        .containsPattern(
            "Java 17, 2 cores[^`]*Not measured: `scale-5us-1`, `scale-5us-2`, `scale-s")
        .containsPattern("Java 25, 6 cores[^`]*Not measured: `scale-execute-2`, `scale-5us-1`")
        .doesNotContain("24 ns", "4 cores");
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

      assertThat(table.markdown().lines().filter(line -> line.startsWith("|")))
          .containsExactlyElementsOf(region.lines().filter(line -> line.startsWith("|")).toList());
      if (group.equals(Suite.HEADLINE)) {
        assertThat(DOCS.resolve("performance.svg")).hasContent(new Chart(table).svg());
      }
    }
  }

  /** Writes to this test's page, and returns it. */
  private String report(int cores, Result... results) throws IOException {
    Path page = directory.resolve("page.md");
    if (!Files.exists(page)) {
      Files.writeString(
          page,
          "<!-- results: headline -->\n<!-- end -->\n<!-- results: scaling -->\n<!-- end -->");
    }
    new Report(List.of(results), cores).write(page);
    return Files.readString(page);
  }

  private static Result point(int width, String javaVersion, int cores, double ours) {
    return result("scale-execute-" + width, javaVersion, cores, ours);
  }

  private static Result result(String workload, String javaVersion, double ours) {
    return result(workload, javaVersion, 2, ours);
  }

  private static Result result(String workload, String javaVersion, int cores, double ours) {
    var times = Map.of(Contender.OURS, List.of(ours), Contender.LINKED, List.of(100.0));
    return new Result(workload, javaVersion, cores, EFFORT, List.of(), Map.of(Metric.TIME, times));
  }
}
