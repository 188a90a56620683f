package dev.pool.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;

/** Draws each lead as a bar from 1 on a logarithmic axis: a bar to the left is a loss. */
final class Chart {
  private static final int WIDTH = 920;
  private static final int LEFT = 390;
  private static final int RIGHT = 860;
  private static final int TOP = 76;
  private static final int BAR = 12;
  private static final int GAP = 9;
  private static final String INK = "#24292f";
  private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#cc79a7");

  private final SortedMap<Integer, List<Bar>> barsByJava = new TreeMap<>();
  private final List<String> titles;
  private final int band;
  private final int bottom;

  // The ends of the axis, as powers of two.
  private final int lowest;
  private final int highest;

  private final StringBuilder shapes = new StringBuilder();

  private record Bar(String title, double lead, double target, String label) {}

  /** Draws the table's own text, so that the two agree, also on a JDK that was not run. */
  Chart(Table table) {
    table.javas().forEach(java -> barsByJava.put(java, bars(table, java)));
    titles = List.copyOf(table.targetsByTitle().keySet());
    band = barsByJava.size() * BAR + GAP;
    bottom = TOP + titles.size() * band;
    var leads =
        barsByJava.values().stream()
            .flatMap(List::stream)
            .mapToDouble(bar -> log2(bar.lead()))
            .summaryStatistics();
    lowest = (int) Math.floor(Math.min(leads.getMin(), -1));
    highest = (int) Math.ceil(Math.max(leads.getMax(), 4));
  }

  private static List<Bar> bars(Table table, int java) {
    List<Bar> bars = new ArrayList<>();
    for (var row : table.targetsByTitle().entrySet()) {
      String cell = table.cell(row.getKey(), Column.LEAD, java);
      String lead = cell.replace(Column.MISSED, "");
      if (!lead.isEmpty()) {
        bars.add(
            new Bar(
                row.getKey(),
                Double.parseDouble(lead),
                row.getValue().lead(),
                cell.replace("*", "")));
      }
    }
    return bars;
  }

  String svg() {
    rectangle(0, 0, WIDTH, bottom + 12, "#fff");
    text(12, 22, "start", "Lead: the best peer's figure over Pool's. Left of 1, a peer is better.");
    drawAxis();
    for (int n = 0; n < titles.size(); n++) {
      text(LEFT - 10, TOP + n * band + band / 2.0 + 4, "end", titles.get(n).replace("`", ""));
    }
    int series = 0;
    for (var entry : barsByJava.entrySet()) {
      String colour = COLOURS.get(series % COLOURS.size());
      rectangle(12 + series * 80, 36, BAR, BAR, colour);
      text(30 + series * 80, 46, "start", "JDK " + entry.getKey());
      for (Bar bar : entry.getValue()) {
        drawBar(bar, TOP + titles.indexOf(bar.title()) * band + GAP / 2 + series * BAR, colour);
      }
      series++;
    }
    rectangle(12 + series * 80, 36, 2, BAR, INK);
    text(20 + series * 80, 46, "start", "target");
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" font-family="sans-serif" \
        font-size="12">
        %s</svg>
        """
        .formatted(WIDTH, bottom + 12, shapes);
  }

  private void drawAxis() {
    for (int power = lowest; power <= highest; power++) {
      double lead = Math.pow(2, power);
      rectangle(x(lead), TOP, 1, bottom - TOP, power == 0 ? "#8c959f" : "#e6e9ec");
      text(x(lead), TOP - 6, "middle", Metric.threeDigits(lead));
    }
  }

  private void drawBar(Bar bar, int y, String colour) {
    double end = x(bar.lead());
    double target = x(bar.target());
    rectangle(Math.min(x(1), end), y, Math.abs(end - x(1)), BAR - 1, colour);
    rectangle(target - 1, y, 2, BAR, INK);
    double label = Math.max(x(1), Math.max(end, target)) + 5;
    text(label, y + BAR - 2, "start", bar.label());
  }

  private double x(double lead) {
    return LEFT + (log2(lead) - lowest) / (highest - lowest) * (RIGHT - LEFT);
  }

  private void rectangle(double x, double y, double width, double height, String colour) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n",
            x,
            y,
            width,
            height,
            colour));
  }

  private void text(double x, double y, String anchor, String text) {
    shapes.append(
        String.format(
            Locale.ROOT,
            "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>\n",
            x,
            y,
            anchor,
            INK,
            text));
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
