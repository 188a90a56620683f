package dev.pool.bench;

import static java.util.stream.Collectors.joining;

import java.util.Optional;

/** What a table shows of a row, once for each JDK. */
enum Column {
  LEAD("Lead"),
  POOL("Pool"),
  FEATURE_COST("Cost over plain"),
  STANDARD_POOL("Standard"),
  BEST_PEER("Best peer"),
  COMPARISON("For comparison");

  /** Follows the lead of a row that misses its target. */
  static final String MISSED = "**missed**";

  final String heading;

  Column(String heading) {
    this.heading = heading;
  }

  String cell(Row row) {
    return switch (this) {
      case LEAD -> (row.leadText() + (row.isMet() ? "" : " " + MISSED)).strip();
      case POOL -> row.figure(Contender.OURS) + row.range(Contender.OURS);
      case FEATURE_COST -> featureCost(row);
      case STANDARD_POOL -> standardPool(row).map(row::figure).orElse("");
      case BEST_PEER -> bestPeer(row);
      case COMPARISON ->
          row.contenders().stream()
              .filter(Contender::isForComparison)
              .map(each -> row.figure(each) + ", " + each.label)
              .collect(joining("<br>"));
    };
  }

  /** The {@code ThreadPoolExecutor} with the linked queue, or the only kind in the workload. */
  private static Optional<Contender> standardPool(Row row) {
    return row.contenders().stream().filter(Contender::isThreadPoolExecutor).findFirst();
  }

  private static String bestPeer(Row row) {
    Contender best = row.bestPeer().orElseThrow();
    return standardPool(row).equals(Optional.of(best))
        ? "standard"
        : row.figure(best) + ", " + best.label;
  }

  private static String featureCost(Row row) {
    if (!row.contenders().contains(Contender.PLAIN)) {
      return "";
    }
    double cost = row.ours() - row.median(Contender.PLAIN);
    String size = row.target().metric().format(Math.abs(cost));
    return (cost < 0 ? "−" : "+") + size + " on " + row.figure(Contender.PLAIN);
  }
}
