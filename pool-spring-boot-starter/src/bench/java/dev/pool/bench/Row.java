package dev.pool.bench;

import static java.util.Collections.max;
import static java.util.Collections.min;
import static java.util.Comparator.comparingDouble;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/**
 * One metric of one result, set against its target.
 *
 * @param siblings all results from the same JDK
 */
record Row(Workload workload, Target target, Result result, List<Result> siblings) {
  static List<Row> of(Workload workload, Result result, List<Result> siblings) {
    return workload.targets.stream().map(t -> new Row(workload, t, result, siblings)).toList();
  }

  String title() {
    return workload.title(target);
  }

  List<Contender> contenders() {
    return result.readings().get(target.metric()).keySet().stream().sorted().toList();
  }

  /** The best and the worst round, to follow a median; nothing if there was only one. */
  String range(Contender contender) {
    Metric metric = target.metric();
    List<Double> rounds = result.readings().get(metric).get(contender);
    return rounds.size() == 1
        ? ""
        : " (" + metric.format(min(rounds)) + " to " + metric.format(max(rounds)) + ")";
  }

  double median(Contender contender) {
    return result.median(target.metric(), contender);
  }

  String figure(Contender contender) {
    return target.metric().format(median(contender));
  }

  double ours() {
    return median(Contender.OURS);
  }

  /** Our best figure in the workloads named; not a number if none of them was measured. */
  double ourLeast(String... workloads) {
    return siblings.stream()
        .filter(other -> List.of(workloads).contains(other.workload()) && !other.hasFailed())
        .mapToDouble(other -> other.median(target.metric(), Contender.OURS))
        .min()
        .orElse(Double.NaN);
  }

  Optional<Contender> bestPeer() {
    return contenders().stream().filter(Contender::isPeer).min(comparingDouble(this::median));
  }

  /** The best peer's figure over ours; not finite if ours is zero. */
  double lead() {
    return median(bestPeer().orElseThrow()) / ours();
  }

  /** Rounded down, so that a near miss never reads as the target. */
  String leadText() {
    if (!Double.isFinite(lead())) {
      return "";
    }
    MathContext digits = new MathContext(lead() < 1 ? 2 : 3, RoundingMode.DOWN);
    return BigDecimal.valueOf(lead()).round(digits).toPlainString();
  }

  boolean isMet() {
    return target.isMet().test(this);
  }
}
