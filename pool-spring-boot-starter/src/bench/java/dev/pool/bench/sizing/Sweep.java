package dev.pool.bench.sizing;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One load under a backlog, on every contender.
 *
 * @param totals those of the fixed {@link #SIZES}, then adaptive growth, Gradient2 and Vegas
 */
record Sweep(Load load, List<Totals> totals) {
  private static final List<Integer> SIZES = List.of(2, 6, 8, 20, 24, 32, 48, 64, 120, 200);
  private static final int DEFAULT = SIZES.indexOf(8);
  private static final int ADAPTIVE = SIZES.size();
  private static final List<Function<Runnable, Flood>> SELF_SIZING =
      List.of(Flood::adaptive, Flood::gradient2, Flood::vegas);

  /** For loads that only wait. Each contender has a service of its own. */
  static Sweep sideBySide(Load load) {
    List<Flood> fixed = SIZES.stream().map(size -> Flood.fixed(size, load.newTask())).toList();
    List<Totals> totals = new ArrayList<>(Flood.measure(0.5, 3, fixed));
    totals.addAll(
        Flood.measure(5, 5, SELF_SIZING.stream().map(kind -> kind.apply(load.newTask())).toList()));
    return new Sweep(load, totals);
  }

  /** For loads that compute. */
  static Sweep oneByOne(Load load) {
    List<Totals> totals = new ArrayList<>();
    for (int size : SIZES) {
      totals.addAll(Flood.measure(0.2, 0.7, List.of(Flood.fixed(size, load.newTask()))));
    }
    for (Function<Runnable, Flood> kind : SELF_SIZING) {
      totals.addAll(Flood.measure(2.5, 2, List.of(kind.apply(load.newTask()))));
    }
    return new Sweep(load, totals);
  }

  double best() {
    return best(Totals::throughput);
  }

  private double best(ToDoubleFunction<Totals> figure) {
    return totals.subList(0, ADAPTIVE).stream().mapToDouble(figure).max().orElseThrow();
  }

  private double share(int contender) {
    return totals.get(contender).throughput() / best();
  }

  private int needed() {
    return SIZES.get(IntStream.range(0, ADAPTIVE).filter(i -> share(i) >= 0.95).min().orElse(0));
  }

  static void printHeader() {
    SizingBench.header(
        "Load",
        "Best per second",
        "Threads needed",
        "Adaptive",
        "8 threads",
        "200 threads",
        "Gradient2",
        "Vegas");
  }

  Sweep print() {
    SizingBench.row(
        "%s | %.0f | %d | **%s** | %.2f | %.2f | %s | %s",
        load.name(),
        best(),
        needed(),
        shareOnThreads(ADAPTIVE),
        share(DEFAULT),
        share(ADAPTIVE - 1),
        shareOnThreads(ADAPTIVE + 1),
        shareOnThreads(ADAPTIVE + 2));
    return this;
  }

  private String shareOnThreads(int contender) {
    return "%.2f on %.0f".formatted(share(contender), totals.get(contender).threads());
  }

  static void printMeans(List<Sweep> sweeps) {
    SizingBench.header(
        "Mean over " + sweeps.size() + " loads",
        "Share of the best throughput",
        "Times the throughput of 8 threads",
        "Share of the best throughput per run time");
    int bestFixed =
        IntStream.range(0, ADAPTIVE).boxed().max(comparingDouble(i -> power(sweeps, i))).orElse(0);
    printMeans("Adaptive", sweeps, ADAPTIVE);
    printMeans("8 threads", sweeps, DEFAULT);
    printMeans(
        SIZES.get(bestFixed) + " threads, the best size in the last column", sweeps, bestFixed);
    printMeans("200 threads", sweeps, ADAPTIVE - 1);
    printMeans("Gradient2", sweeps, ADAPTIVE + 1);
    printMeans("Vegas", sweeps, ADAPTIVE + 2);
  }

  private static void printMeans(String name, List<Sweep> sweeps, int contender) {
    SizingBench.row(
        "%s | %.2f | %.1f | %.2f",
        name,
        mean(sweeps, sweep -> sweep.share(contender)),
        mean(sweeps, sweep -> sweep.share(contender) / sweep.share(DEFAULT)),
        power(sweeps, contender));
  }

  private static double power(List<Sweep> sweeps, int contender) {
    return mean(sweeps, sweep -> sweep.totals.get(contender).power() / sweep.best(Totals::power));
  }

  private static double mean(List<Sweep> sweeps, ToDoubleFunction<Sweep> figure) {
    return sweeps.stream().mapToDouble(figure).average().orElseThrow();
  }
}
