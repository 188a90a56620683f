package dev.pool.bench;

import java.util.function.Predicate;

/**
 * What one metric of a workload should reach.
 *
 * @param lead the lead to reach, or 0 if the target is of another kind
 */
record Target(Metric metric, String label, double lead, Predicate<Row> isMet) {
  private static final String NONE = "none";

  static Target none(Metric metric) {
    return new Target(metric, NONE, 0, row -> true);
  }

  static Target lead(Metric metric, double lead) {
    return new Target(metric, Metric.threeDigits(lead), lead, row -> row.lead() >= lead);
  }

  static Target under(Metric metric, double limit) {
    return new Target(metric, "under " + metric.format(limit), 0, row -> row.ours() < limit);
  }

  /** Our time is at most 1.5 times our least in the workloads named. */
  static Target flat(String... shallower) {
    return new Target(Metric.TIME, "flat", 0, row -> row.ours() <= 1.5 * row.ourLeast(shallower));
  }

  boolean exists() {
    return !label.equals(NONE);
  }
}
