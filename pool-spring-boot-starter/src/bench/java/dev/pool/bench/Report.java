package dev.pool.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one JDK's results into the marked regions of the performance page. The other JDKs keep
 * their columns, and a group with no results keeps all of its own.
 */
final class Report {
  private static final String CHART = "performance.svg";
  private static final String END = "<!-- end -->";

  private final List<Result> results;

  /** Takes results that are all from the same JDK. */
  Report(List<Result> results) {
    this.results = results;
  }

  void write(Path page) throws IOException {
    String text = Files.readString(page);
    for (Group group : Suite.GROUPS) {
      List<Row> rows = rows(group);
      if (rows.isEmpty()) {
        continue;
      }
      String marker = "<!-- results: " + group.name() + " -->";
      int start = text.indexOf(marker);
      int end = text.indexOf(END, start);
      if (start < 0 || end < 0) {
        throw new IllegalArgumentException("The page needs the lines " + marker + " and " + END);
      }
      Table table = new Table(group, text.substring(start, end));
      int java = rows.get(0).result().java();
      table.replace(java, caption(group, java, rows), rows);
      String region = table.markdown();
      if (group.equals(Suite.HEADLINE)) {
        Files.writeString(page.resolveSibling(CHART), new Chart(group, table).svg());
        region = "![The lead over the best peer on each workload](" + CHART + ")\n\n" + region;
      }
      text = text.substring(0, start) + marker + "\n\n" + region + "\n" + text.substring(end);
    }
    Files.writeString(page, text);
  }

  private List<Row> rows(Group group) {
    List<Row> rows = new ArrayList<>();
    for (Workload workload : group.workloads()) {
      for (Result result : results) {
        if (result.workload().equals(workload.name)) {
          rows.addAll(Row.of(workload, result, results));
        }
      }
    }
    return rows;
  }

  /** Says how the rows were measured, and which are missing. */
  private static String caption(Group group, int java, List<Row> rows) {
    Map<String, List<Row>> byConditions =
        rows.stream()
            .collect(groupingBy(r -> r.result().conditions(), LinkedHashMap::new, toList()));
    List<String> sentences = new ArrayList<>();
    byConditions.forEach(
        (conditions, some) -> {
          String which = names(some.stream().map(Row::workload).toList());
          sentences.add(conditions + (some.equals(rows) ? "" : ": " + which) + ".");
        });
    List<Workload> missing = new ArrayList<>(group.workloads());
    missing.removeAll(rows.stream().map(Row::workload).toList());
    missing.removeIf(workload -> workload.minimumJava > java);
    if (!missing.isEmpty()) {
      sentences.add("Not measured: " + names(missing) + ".");
    }
    return String.join(" ", sentences);
  }

  private static String names(List<Workload> workloads) {
    return workloads.stream().distinct().map(each -> "`" + each.name + "`").collect(joining(", "));
  }
}
