package dev.pool.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.pool.bench.Suite.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final SortedMap<Integer, String> captions = new TreeMap<>();
  private final Map<Place, String> cells = new HashMap<>();

  private record Place(String title, String heading, int java) {}

  /** Starts with the figures in this Markdown, which may have none. */
  Table(Group group, String markdown) {
    this.group = group;
    for (String line : markdown.lines().toList()) {
      Matcher caption = CAPTION.matcher(line);
      if (caption.matches()) {
        captions.put(Integer.valueOf(caption.group(1)), caption.group(2));
      }
    }
    List<List<String>> lines =
        markdown.lines().filter(line -> line.startsWith("|")).map(Table::split).toList();
    lines.stream().skip(2).forEach(line -> read(lines.get(0), line));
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

  /** Drops all of this JDK's figures, so that the caption covers each one that is shown. */
  void replace(int java, String caption, List<Row> rows) {
    captions.put(java, caption);
    cells.keySet().removeIf(place -> place.java() == java);
    for (Row row : rows) {
      for (Column column : Column.values()) {
        cells.put(new Place(row.title(), column.heading, java), column.cell(row));
      }
    }
  }

  Set<Integer> javas() {
    return captions.keySet();
  }

  /** Empty if there is no such figure. */
  String cell(String title, Column column, int java) {
    return cells.getOrDefault(new Place(title, column.heading, java), "");
  }

  String markdown() {
    Map<String, Target> targets = group.targetsByTitle();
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
    captions.forEach((java, caption) -> text.append("- **JDK " + java + ".** " + caption + "\n"));
    return text.toString();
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
