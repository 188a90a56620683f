package dev.pool.bench;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes one JDK's results into the marked regions of the performance page. Every figure that they
 * do not replace stays.
 */
final class Report {
  private static final String CHART = "performance.svg";
  private static final String END = "<!-- end -->";

  private final List<Result> results;
  private final int cores;

  /** Takes results that are all from the same JDK, and the size of this machine. */
  Report(List<Result> results, int cores) {
    this.results = results;
    this.cores = cores;
  }

  void write(Path page) throws IOException {
    String text = Files.readString(page);
    for (Group group : Suite.GROUPS) {
      String marker = "<!-- results: " + group.name() + " -->";
      int start = text.indexOf(marker);
      int end = text.indexOf(END, start);
      if (start < 0 || end < 0) {
        if (group.workloads().stream().allMatch(workload -> resultsOf(workload).isEmpty())) {
          continue;
        }
        throw new IllegalArgumentException("The page needs the lines " + marker + " and " + END);
      }
      Table table = new Table(group, text.substring(start, end));
      group.workloads().forEach(workload -> enter(workload, table));
      String region = table.markdown();
      if (group.equals(Suite.HEADLINE) && !region.isEmpty()) {
        Files.writeString(page.resolveSibling(CHART), new Chart(table).svg());
        region = "![The lead over the best peer on each workload](" + CHART + ")\n\n" + region;
      }
      text = text.substring(0, start) + marker + "\n\n" + region + text.substring(end);
    }
    Files.writeString(page, text);
  }

  private void enter(Workload workload, Table table) {
    for (Result result : resultsOf(workload)) {
      if (result.hasFailed()) {
        table.remove(workload, result.java());
        continue;
      }
      if (workload.isOnCurve()) {
        table.removeOtherMachines(result.java(), cores);
      }
      table.put(workload, result, Row.of(workload, result, results));
    }
  }

  /** Points from machines of two sizes would make a curve that neither has. */
  private List<Result> resultsOf(Workload workload) {
    return results.stream()
        .filter(result -> result.workload().equals(workload.name))
        .filter(result -> !workload.isOnCurve() || result.cores() == cores)
        .toList();
  }
}
