package dev.pool.bench.sizing;

import static dev.pool.bench.sizing.SizingBench.header;
import static dev.pool.bench.sizing.SizingBench.row;

import dev.pool.PoolBuilder;
import dev.pool.ThreadPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Loads without a standing backlog: bursts, a steady flow, tiny tasks, and none. */
final class LightLoads {
  private static final int LEARNING_SECONDS = 6;
  private static final int MEASURED_SECONDS = 6;

  /** Bursts come at even times, and single tasks at random ones. */
  private record Arrivals(Load load, int tasks, double gapMillis) {
    @Override
    public String toString() {
      return tasks == 1
          ? "%.0f a second, at random".formatted(1_000 / gapMillis)
          : "%d every %.0f ms".formatted(tasks, gapMillis);
    }
  }

  private LightLoads() {}

  static void waits() {
    header("Load", "Arrivals", "Adaptive", "8 threads", "32 threads", "200 threads");
    for (List<Arrivals> together :
        List.of(
            List.of(
                new Arrivals(Load.WAITS, 100, 500),
                new Arrivals(Load.WAITS.varied(), 1, 1),
                new Arrivals(Load.CONNECTIONS, 1, 0.5)),
            List.of(
                new Arrivals(Load.WAITS.varied(), 600, 700),
                new Arrivals(Load.COLLAPSES, 400, 500)))) {
      List<List<CompletableFuture<Double>>> rows = together.stream().map(LightLoads::race).toList();
      for (int i = 0; i < rows.size(); i++) {
        Stream<String> times = rows.get(i).stream().map(p99 -> "%.1f ms".formatted(p99.join()));
        Arrivals arrivals = together.get(i);
        row("%s | %s | %s", arrivals.load.name(), arrivals, String.join(" | ", times.toList()));
      }
    }
  }

  /** Each starts a little after the last, so that their bursts do not meet. */
  private static List<CompletableFuture<Double>> race(Arrivals arrivals) {
    List<CompletableFuture<Double>> results = new ArrayList<>();
    for (PoolBuilder pool :
        List.of(
            Flood.adaptivePool(), Flood.fixedPool(8), Flood.fixedPool(32), Flood.fixedPool(200))) {
      results.add(
          CompletableFuture.supplyAsync(() -> p99(pool, arrivals), job -> new Thread(job).start()));
      Load.sleep(110);
    }
    return results;
  }

  /** A task that has not started at the end counts with the time that it has waited so far. */
  private static double p99(PoolBuilder builder, Arrivals arrivals) {
    ThreadPool pool = builder.queueCapacity(-1).build();
    Runnable work = arrivals.load.newTask();
    Random random = new Random(1);
    Queue<Long> waits = new ConcurrentLinkedQueue<>();
    long start = System.nanoTime();
    for (double due = 0; due < 1_000 * (LEARNING_SECONDS + MEASURED_SECONDS); ) {
      Load.sleep(due - (System.nanoTime() - start) / 1e6);
      boolean measured = due >= 1_000 * LEARNING_SECONDS;
      for (int i = 0; i < arrivals.tasks; i++) {
        long given = System.nanoTime();
        pool.execute(
            () -> {
              if (measured) {
                waits.add(System.nanoTime() - given);
              }
              work.run();
            });
      }
      due += arrivals.gapMillis * (arrivals.tasks == 1 ? random.nextExponential() : 1);
    }
    Load.sleep(arrivals.gapMillis);
    Thread.currentThread().interrupt(); // So that the tasks left over do not wait.
    pool.shutdownNow().forEach(Runnable::run);
    return waits.stream().sorted().toList().get(waits.size() * 99 / 100) / 1e6;
  }

  static void overhead() throws InterruptedException {
    List<Long> ours = new ArrayList<>();
    List<Long> theirs = new ArrayList<>();
    try (ThreadPool adaptive = Flood.adaptivePool().build();
        ThreadPool fixed = Flood.fixedPool(8).build()) {
      for (int turn = 0; turn < 8; turn++) {
        for (int round = 0; round < 200; round++) {
          (turn % 2 == 0 ? ours : theirs).add(timeOfTinyTasks(turn % 2 == 0 ? adaptive : fixed));
        }
      }
      header("Overhead", "Adaptive", "8 threads");
      row("A tiny task, median | %d ns | %d ns", median(ours), median(theirs));
      Load.sleep(4_000);
      row("Helper threads alive after 4 idle seconds | %d | %d", helpers(adaptive), helpers(fixed));
    }
  }

  private static long timeOfTinyTasks(ThreadPool pool) throws InterruptedException {
    long start = System.nanoTime();
    for (int burst = 0; burst < 5; burst++) {
      for (int i = 0; i < 8_000; i++) {
        pool.execute(() -> {});
      }
      pool.submitCompletable(() -> 0).join();
    }
    long each = (System.nanoTime() - start) / 40_000;
    pool.awaitIdle(Duration.ofMinutes(1));
    return each;
  }

  private static long median(List<Long> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static long helpers(ThreadPool pool) {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.contains(pool.name()) && !name.matches(pool.name() + "-\\d+"))
        .count();
  }
}
