package dev.pool.bench;

import static dev.pool.bench.Contender.FORK_JOIN;
import static dev.pool.bench.Contender.LINKED;
import static dev.pool.bench.Contender.SCHEDULED;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The curves of the scaling group. They have a point for each width, so that a page from a machine
 * of any size can be read; a machine runs those that {@link Workload#fits} it.
 */
final class Scaling {
  private static final int WIDEST = 512;

  private Scaling() {}

  static List<Workload> workloads() {
    return Stream.of(
            curve(n -> pooled(Suite.burst("scale-execute-" + n, both(n), n))),
            curve(
                n ->
                    pooled(Suite.burst("scale-5us-" + n, "5 µs tasks, " + both(n), n))
                        .computing(5)),
            curve(n -> pooled(Suite.roundTrip("scale-submit-" + n, both(n), n))),
            curve(
                n ->
                    pooled(Suite.burst("scale-keys-" + n, "100 keys, " + both(n), n))
                        .with("feature", Feature.KEYS)
                        .with("variety", 100)),
            curve(
                n ->
                    Suite.cancel("scale-cancel-" + n, 1_000, n)
                        .targets(Target.none(Metric.TIME))
                        .against(List.of(SCHEDULED))))
        .flatMap(curve -> curve)
        .toList();
  }

  private static Stream<Workload> curve(IntFunction<Workload> point) {
    return IntStream.rangeClosed(1, WIDEST).mapToObj(width -> point.apply(width).width(width));
  }

  private static Workload pooled(Workload workload) {
    return workload.with("threads", workload.callers).against(List.of(LINKED, FORK_JOIN));
  }

  private static String both(int width) {
    return width == 1 ? "one thread and caller" : width + " threads and callers";
  }
}
