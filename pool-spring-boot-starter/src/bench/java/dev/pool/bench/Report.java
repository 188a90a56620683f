package dev.pool.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.pool.bench.Suite.Group;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Rewrites the marked regions of the performance page. A group with no results keeps its own. */
final class Report {
  private static final String CHART = "performance.svg";
  private static final String END = "<!-- end -->";

  private static final Column FEATURE_COST = new Column("Cost over plain", Report::featureCost);
  private static final Column TARGET = new Column("Target", row -> row.target().label());
  private static final Column VERDICT = new Column("Result", Report::verdict);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("Workload", Row::title),
          TARGET,
          new Column("Pool", row -> row.figure(Contender.OURS) + row.range(Contender.OURS)),
          FEATURE_COST,
          new Column("`ThreadPoolExecutor`", Report::threadPoolExecutor),
          new Column("Best peer", Report::bestPeer),
          new Column("Lead", Row::leadText),
          VERDICT);

  private final SortedMap<Integer, List<Result>> resultsByJava;

  private record Column(String heading, Function<Row, String> cell) {}

  Report(List<Result> results) {
    resultsByJava = results.stream().collect(groupingBy(Result::java, TreeMap::new, toList()));
  }

  void write(Path page) throws IOException {
    String text = Files.readString(page);
    for (Group group : Suite.GROUPS) {
      SortedMap<Integer, List<Row>> rowsByJava = rows(group);
      if (rowsByJava.isEmpty()) {
        continue;
      }
      StringBuilder region = new StringBuilder();
      if (group.equals(Suite.HEADLINE)) {
        Files.writeString(page.resolveSibling(CHART), new Chart(rowsByJava).svg());
        region.append("\n![The lead over the best peer on each workload](" + CHART + ")\n");
      }
      rowsByJava.values().forEach(rows -> region.append(table(group, rows)));
      text = replace(text, "<!-- results: " + group.name() + " -->", region);
    }
    Files.writeString(page, text);
  }

  private SortedMap<Integer, List<Row>> rows(Group group) {
    SortedMap<Integer, List<Row>> rows = new TreeMap<>();
    for (Workload workload : group.workloads()) {
      resultsByJava.forEach(
          (java, results) -> {
            for (Result result : results) {
              if (result.workload().equals(workload.name)) {
                rows.computeIfAbsent(java, first -> new ArrayList<>())
                    .addAll(Row.of(workload, result, results));
              }
            }
          });
    }
    return rows;
  }

  private static String replace(String page, String marker, CharSequence region) {
    int start = page.indexOf(marker);
    int end = page.indexOf(END, start);
    if (start < 0 || end < 0) {
      throw new IllegalArgumentException("The page needs the lines " + marker + " and " + END);
    }
    return page.substring(0, start) + marker + "\n" + region + "\n" + page.substring(end);
  }

  private static String table(Group group, List<Row> rows) {
    List<Column> columns = new ArrayList<>(COLUMNS);
    if (rows.stream().noneMatch(row -> row.target().exists())) {
      columns.removeAll(List.of(TARGET, VERDICT));
    }
    if (rows.stream().allMatch(row -> featureCost(row).isEmpty())) {
      columns.remove(FEATURE_COST);
    }
    StringBuilder table = new StringBuilder("\n" + caption(group, rows) + "\n\n");
    table.append(line(columns.stream().map(Column::heading).toList()));
    table.append(line(Collections.nCopies(columns.size(), "---")));
    for (Row row : rows) {
      table.append(line(columns.stream().map(column -> column.cell().apply(row)).toList()));
    }
    return table.toString();
  }

  /** Says how the rows were measured, and which are missing. */
  private static String caption(Group group, List<Row> rows) {
    Map<String, List<Row>> byConditions =
        rows.stream()
            .collect(groupingBy(r -> r.result().conditions(), LinkedHashMap::new, toList()));
    int java = rows.get(0).result().java();
    StringBuilder caption = new StringBuilder("**JDK " + java + ".**");
    byConditions.forEach(
        (conditions, some) -> {
          String which = names(some.stream().map(Row::workload).toList());
          caption.append(" " + conditions + (some.equals(rows) ? "" : ": " + which) + ".");
        });
    List<Workload> missing = new ArrayList<>(group.workloads());
    missing.removeAll(rows.stream().map(Row::workload).toList());
    missing.removeIf(workload -> workload.minimumJava > java);
    return caption + (missing.isEmpty() ? "" : " Not measured: " + names(missing) + ".");
  }

  private static String names(List<Workload> workloads) {
    return workloads.stream().distinct().map(each -> "`" + each.name + "`").collect(joining(", "));
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  /** With the linked queue, or the only kind that the workload has. */
  private static String threadPoolExecutor(Row row) {
    return row.contenders().stream()
        .filter(Contender::isThreadPoolExecutor)
        .findFirst()
        .map(row::figure)
        .orElse("");
  }

  private static String bestPeer(Row row) {
    Contender best = row.bestPeer().orElseThrow();
    return row.figure(best) + ", " + best.label;
  }

  private static String featureCost(Row row) {
    if (!row.contenders().contains(Contender.PLAIN)) {
      return "";
    }
    double cost = row.ours() - row.median(Contender.PLAIN);
    String size = row.target().metric().format(Math.abs(cost));
    return (cost < 0 ? "−" : "+") + size + " on " + row.figure(Contender.PLAIN);
  }

  private static String verdict(Row row) {
    if (!row.target().exists()) {
      return "";
    }
    return row.isMet() ? "met" : "**missed**";
  }
}
