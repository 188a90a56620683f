package dev.pool.internal.sizing;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Pools that call one service, in simulated time. The seed fixes all that happens. */
final class Simulation {
  static final int FLOOR = 2;
  static final int CEILING = 200;
  private static final double FAILURE_MILLIS = 0.5;

  private record Event(long at, long number, Runnable action) {}

  final SplittableRandom random;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::number));
  private final Queue<Runnable> awaitingPermit = new ArrayDeque<>();
  private final List<Runnable> hung = new ArrayList<>();
  private final long epoch;
  private Load load;
  private boolean hangs;
  private long now;
  private long eventCount;
  private int permitsTaken;
  private int calls;

  Simulation(Load load, long seed) {
    this.load = load;
    random = new SplittableRandom(seed);
    epoch = random.nextLong(1L << 60);
  }

  void run(double seconds) {
    long end = now + (long) (seconds * 1e9);
    while (!events.isEmpty() && events.element().at() <= end) {
      Event event = events.remove();
      now = event.at();
      event.action().run();
    }
    now = end;
  }

  void after(double millis, Runnable action) {
    events.add(new Event(now + (long) (millis * 1e6), eventCount++, action));
  }

  void change(Load next) {
    load = next;
    grantPermits();
  }

  void hang() {
    hangs = true;
  }

  void recover() {
    hangs = false;
    hung.forEach(Runnable::run);
    hung.clear();
  }

  Pool adaptive() {
    Pool pool = new Pool(8);
    pool.steer(new Controller(new Bounds(FLOOR, CEILING), pool.limit, pool.read()));
    return pool;
  }

  Pool fixed(int size) {
    return new Pool(size);
  }

  /** Tells {@code done} whether the call succeeded. */
  private void call(Consumer<Boolean> done) {
    if (hangs) {
      hung.add(() -> call(done));
    } else if (calls >= load.mostCalls()) {
      after(FAILURE_MILLIS, () -> done.accept(false));
    } else {
      calls++;
      awaitingPermit.add(() -> serve(load, done));
      grantPermits();
    }
  }

  private void grantPermits() {
    while (permitsTaken < load.permits() && !awaitingPermit.isEmpty()) {
      awaitingPermit.remove().run();
    }
  }

  private void serve(Load task, Consumer<Boolean> done) {
    double length = task.lengths().applyAsDouble(random) * random.nextDouble(0.99, 1.01);
    Runnable waitAndEnd =
        () ->
            after(
                length * task.waitMillis() * task.slowdown().applyAsDouble(calls),
                () -> {
                  calls--;
                  done.accept(true);
                });
    if (task.holdMillis() == 0) {
      waitAndEnd.run();
      return;
    }
    permitsTaken++;
    after(
        length * task.holdMillis(),
        () -> {
          permitsTaken--;
          grantPermits();
          waitAndEnd.run();
        });
  }

  /** What a pool has done so far, or between two moments. */
  record Totals(double seconds, long successes, long failures, double threadSeconds) {
    Totals since(Totals start) {
      return new Totals(
          seconds - start.seconds,
          successes - start.successes,
          failures - start.failures,
          threadSeconds - start.threadSeconds);
    }

    double throughput() {
      return (double) successes / seconds;
    }

    double threads() {
      return threadSeconds / seconds;
    }
  }

  final class Pool {
    /** For each given task, the milliseconds that it waited for a thread. */
    final List<Double> waits = new ArrayList<>();

    /** The same up to the task's end. */
    final List<Double> responses = new ArrayList<>();

    int limit;
    int busy;
    long clockError;
    Controller controller;
    private final Queue<Long> queued = new ArrayDeque<>();
    private boolean flooded;
    private long ended;
    private long failed;
    private long countedUntil;
    private double threadSeconds;

    private Pool(int limit) {
      this.limit = limit;
    }

    /** Gives it a backlog that never ends. */
    Pool flood() {
      flooded = true;
      startTasks();
      return this;
    }

    void give(int tasks) {
      for (int i = 0; i < tasks; i++) {
        queued.add(now);
      }
      startTasks();
    }

    /** Gives it bursts at even times, or single tasks at random ones. */
    void giveEvery(double millis, int tasks) {
      give(tasks);
      after(
          tasks == 1 ? millis * random.nextExponential() : millis, () -> giveEvery(millis, tasks));
    }

    Totals totals() {
      threadSeconds += busy * ((double) (now - countedUntil) / 1e9);
      countedUntil = now;
      return new Totals((double) now / 1e9, ended - failed, failed, threadSeconds);
    }

    /** Runs the simulation, and returns what this pool did meanwhile. */
    Totals during(double seconds) {
      Totals start = totals();
      run(seconds);
      return totals().since(start);
    }

    private Reading read() {
      boolean wanted = busy >= limit;
      return new Reading(now, epoch + now + clockError, ended, failed, busy, wanted);
    }

    private void steer(Controller by) {
      controller = by;
      after(
          (double) by.pause() / 1e6 + random.nextDouble(0.3),
          () -> {
            limit = by.next(read());
            startTasks();
            steer(by);
          });
    }

    private void startTasks() {
      while (busy < limit && (flooded || !queued.isEmpty())) {
        Long givenAt = queued.poll();
        note(waits, givenAt);
        totals();
        busy++;
        call(
            succeeded -> {
              note(responses, givenAt);
              totals();
              busy--;
              ended++;
              failed += succeeded ? 0 : 1;
              startTasks();
            });
      }
    }

    private void note(List<Double> times, Long since) {
      if (since != null) {
        times.add((double) (now - since) / 1e6);
      }
    }
  }
}
