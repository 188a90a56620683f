package dev.pool.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.pool.bench.Suite.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One group's figures, with the JDKs side by side. It reads its own Markdown back, because the page
 * is the only record of what was measured on another JDK or in another clone.
 */
final class Table {
  private static final Pattern CAPTION = Pattern.compile("- \\*\\*JDK (\\d+)\\.\\*\\* (.*)");
  private static final Pattern HEADING = Pattern.compile("(.+) \\((\\d+)\\)");

  private final Group group;

  /** By JDK, how each workload that has figures was measured. */
  private final SortedMap<Integer, Map<Workload, String>> conditions = new TreeMap<>();

  private final Map<Place, String> cells = new HashMap<>();

  private record Place(String title, String heading, int java) {}

  /** Starts with the figures in this Markdown, which may have none. */
  Table(Group group, String markdown) {
    this.group = group;
    List<List<String>> lines =
        markdown.lines().filter(line -> line.startsWith("|")).map(Table::split).toList();
    lines.stream().skip(2).forEach(line -> read(lines.get(0), line));
    for (String line : markdown.lines().toList()) {
      Matcher caption = CAPTION.matcher(line);
      if (caption.matches()) {
        int java = Integer.parseInt(caption.group(1));
        List<Workload> shown =
            group.workloads().stream().filter(workload -> hasFigures(workload, java)).toList();
        conditions.put(java, Caption.read(caption.group(2), shown));
      }
    }
  }

  private boolean hasFigures(Workload workload, int java) {
    return workload.titles().stream().anyMatch(title -> !cell(title, Column.POOL, java).isEmpty());
  }

  private void read(List<String> headings, List<String> line) {
    for (int n = 0; n < headings.size(); n++) {
      Matcher heading = HEADING.matcher(headings.get(n));
      if (heading.matches()) {
        int java = Integer.parseInt(heading.group(2));
        cells.put(new Place(line.get(0), heading.group(1), java), line.get(n));
      }
    }
  }

  /** Replaces the workload's figures for the result's JDK. */
  void put(Workload workload, Result result, List<Row> rows) {
    int java = result.java();
    conditions.computeIfAbsent(java, first -> new HashMap<>()).put(workload, result.conditions());
    for (Row row : rows) {
      for (Column column : Column.values()) {
        cells.put(new Place(row.title(), column.heading, java), column.cell(row));
      }
    }
  }

  void remove(Workload workload, int java) {
    conditions.getOrDefault(java, new HashMap<>()).remove(workload);
    cells.keySet().removeIf(at -> at.java() == java && workload.titles().contains(at.title()));
  }

  /** Removes this JDK's figures that come from a machine with another number of cores. */
  void removeOtherMachines(int java, int cores) {
    Map.copyOf(conditions.getOrDefault(java, Map.of()))
        .forEach(
            (workload, how) -> {
              if (Caption.cores(how) != cores) {
                remove(workload, java);
              }
            });
  }

  /** The JDKs that have figures, in order. */
  List<Integer> javas() {
    return conditions.keySet().stream().filter(java -> !conditions.get(java).isEmpty()).toList();
  }

  /** The rows that have figures, in order. */
  Map<String, Target> targetsByTitle() {
    Map<String, Target> rows = new LinkedHashMap<>();
    for (Workload workload : group.workloads()) {
      if (conditions.values().stream().anyMatch(shown -> shown.containsKey(workload))) {
        workload.targets.forEach(target -> rows.put(workload.title(target), target));
      }
    }
    return rows;
  }

  /** Empty if there is no such figure. */
  String cell(String title, Column column, int java) {
    return cells.getOrDefault(new Place(title, column.heading, java), "");
  }

  /** Empty if there are no figures. */
  String markdown() {
    Map<String, Target> targets = targetsByTitle();
    if (targets.isEmpty()) {
      return "";
    }
    List<String> titles = List.copyOf(targets.keySet());
    List<List<String>> columns = new ArrayList<>();
    columns.add(column("Workload", titles, title -> title));
    if (targets.values().stream().anyMatch(Target::exists)) {
      columns.add(column("Target", titles, title -> targets.get(title).label()));
    }
    for (Column column : Column.values()) {
      for (int java : javas()) {
        if (titles.stream().anyMatch(title -> !cell(title, column, java).isEmpty())) {
          String heading = column.heading + " (" + java + ")";
          columns.add(column(heading, titles, title -> cell(title, column, java)));
        }
      }
    }
    StringBuilder text = new StringBuilder();
    for (int n = 0; n < titles.size() + 2; n++) {
      text.append(line(columns, n));
    }
    text.append("\n");
    for (int java : javas()) {
      String caption = Caption.write(conditions.get(java), group.workloads(), java);
      text.append("- **JDK " + java + ".** " + caption + "\n");
    }
    return text.append("\n").toString();
  }

  private static List<String> column(
      String heading, List<String> titles, Function<String, String> cell) {
    List<String> column = new ArrayList<>();
    Collections.addAll(column, heading, "---");
    titles.stream().map(cell).forEach(column::add);
    return column;
  }

  private static String line(List<List<String>> columns, int n) {
    return columns.stream().map(column -> column.get(n)).collect(joining(" | ", "| ", " |\n"));
  }

  private static List<String> split(String line) {
    return Splitter.on('|').trimResults().splitToList(line.substring(1));
  }
}
