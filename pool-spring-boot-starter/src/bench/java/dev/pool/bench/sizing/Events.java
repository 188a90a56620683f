package dev.pool.bench.sizing;

import static dev.pool.bench.sizing.Load.COLLAPSES;
import static dev.pool.bench.sizing.Load.COMPUTES;
import static dev.pool.bench.sizing.Load.CONNECTIONS;
import static dev.pool.bench.sizing.Load.FAILS;
import static dev.pool.bench.sizing.Load.SLOWS;
import static dev.pool.bench.sizing.Load.WAITS;
import static dev.pool.bench.sizing.SizingBench.header;
import static dev.pool.bench.sizing.SizingBench.row;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What happens to a pool under a backlog: the load changes, replicas join, a service hangs. */
final class Events {
  private static final List<Integer> REPLICAS = List.of(2, 3, 4, 8, 16);

  /** The new load is best served by {@code bestSize} threads. */
  private record Change(Load before, Load after, int bestSize) {
    Change varied() {
      return new Change(before.varied(), after.varied(), bestSize);
    }
  }

  private Events() {}

  static void changes() {
    header("From", "To", "Share of the best in the fourth second", "In the eighth");
    List<Change> waiting =
        List.of(
            new Change(CONNECTIONS, WAITS, 200),
            new Change(WAITS, CONNECTIONS, 24),
            new Change(WAITS, SLOWS, 32),
            new Change(WAITS, FAILS, 32),
            new Change(WAITS, COLLAPSES, 32),
            new Change(COLLAPSES, WAITS, 200));
    change(waiting);
    change(waiting.stream().map(Change::varied).toList());
    change(List.of(new Change(COMPUTES, WAITS, 200)));
    change(List.of(new Change(WAITS, COMPUTES, Runtime.getRuntime().availableProcessors())));
  }

  private static void change(List<Change> changes) {
    List<Totals> best =
        Flood.measure(
            0.5,
            1.5,
            changes.stream().map(c -> Flood.fixed(c.bestSize, c.after.newTask())).toList());
    List<Flood> floods = changes.stream().map(c -> Flood.adaptive(c.before.newTask())).toList();
    Load.sleep(4_000);
    IntStream.range(0, floods.size())
        .forEach(i -> floods.get(i).task = changes.get(i).after.newTask());
    Load.sleep(3_000);
    List<Totals> soon = Flood.during(1, floods);
    List<Totals> later = Flood.measure(3, 1, floods);
    for (int i = 0; i < floods.size(); i++) {
      double most = best.get(i).throughput();
      row(
          "%s | %s | %.2f | %.2f",
          changes.get(i).before.name(),
          changes.get(i).after.name(),
          soon.get(i).throughput() / most,
          later.get(i).throughput() / most);
    }
  }

  /** Groups of replicas, each with 20 connections of its own. Half of each group start late. */
  static void replicas() {
    header("Load", "Replicas", "Threads in all", "Per second in all", "Least share of a fair one");
    record Group(Load load, Runnable task, int count, List<Flood> floods) {}
    List<Group> groups =
        Stream.of(CONNECTIONS, CONNECTIONS.varied())
            .flatMap(
                l -> REPLICAS.stream().map(n -> new Group(l, l.newTask(), n, new ArrayList<>())))
            .toList();
    int steps = 8;
    for (int step = 0; step <= steps; step++) {
      for (Group group : groups) {
        int late = group.count / 2;
        while (group.floods.size() < group.count - late + late * step / steps) {
          group.floods.add(Flood.adaptive(group.task));
        }
      }
      Load.sleep(1_000);
    }
    List<Totals> all =
        Flood.measure(14, 10, groups.stream().flatMap(group -> group.floods.stream()).toList());
    for (Group group : groups) {
      List<Totals> own = all.subList(0, group.count);
      all = all.subList(group.count, all.size());
      var rates = own.stream().mapToDouble(Totals::throughput).summaryStatistics();
      row(
          "%s | %d | %.0f | %.0f | %.2f",
          group.load.name(),
          group.count,
          own.stream().mapToDouble(Totals::threads).sum(),
          rates.getSum(),
          rates.getMin() / rates.getAverage());
    }
  }

  static void hang() {
    Runnable healthy = CONNECTIONS.newTask();
    CompletableFuture<Void> recovery = new CompletableFuture<>();
    try (Flood flood = Flood.adaptive(healthy)) {
      Load.sleep(3_000);
      Totals before = Flood.during(1, List.of(flood)).get(0);
      flood.task = recovery::join;
      Load.sleep(8_000);
      int hung = flood.pool.stats().poolSize();
      flood.task = healthy;
      recovery.complete(null);
      Load.sleep(3_000);
      Totals after = Flood.during(1, List.of(flood)).get(0);
      header("A service that hangs for 8 s", "Threads", "Per second");
      row("Before | %.0f | %.0f", before.threads(), before.throughput());
      row("At the end of the hang | %d | 0", hung);
      row("In the fourth second after it | %.0f | %.0f", after.threads(), after.throughput());
    }
  }
}
