package dev.pool.bench.sizing;

import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleConsumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import org.openjdk.jmh.infra.Blackhole;

/**
 * What tasks do.
 *
 * @param services makes a service for one contender; each call is given its length, around 1
 */
record Load(String name, Supplier<DoubleConsumer> services, DoubleSupplier lengths) {
  private static final double TOKENS_PER_MILLI = tokensPerMilli();

  static final Load COMPUTES = even("Computes for 0.25 ms", () -> length -> compute(0.25 * length));
  static final Load BOTH =
      even(
          "Computes for 0.25 ms, waits 5 ms",
          () ->
              length -> {
                compute(0.25 * length);
                sleep(5 * length);
              });
  static final Load WAITS = waits(20);
  static final Load CONNECTIONS = connections(20, 5, 0);
  static final Load SLOWS =
      service("Service slows down", 5, calls -> 1 + Math.pow(calls / 32.0, 2));
  static final Load COLLAPSES =
      service("Service collapses beyond 32", 5, calls -> Math.pow(Math.max(1, calls / 32.0), 3));
  static final Load FAILS = even("Service fails fast beyond 32", Load::failingFast);

  /** Loads that played no part in choosing the controller's rules and constants. */
  static List<Load> keptAside() {
    return List.of(
        connections(48, 10, 15).varied(),
        connections(6, 2, 0),
        connections(48, 15, 0).with("1 in 20 is 20 times as long", () -> rarelyLong() / 1.95),
        service("Service 4 times slower beyond 48", 12, calls -> calls > 48 ? 4 : 1),
        service("Service with contention", 8, n -> 1 + 0.02 * (n - 1) + 0.0004 * n * (n - 1))
            .with("exponential", () -> ThreadLocalRandom.current().nextExponential()));
  }

  private static double rarelyLong() {
    return ThreadLocalRandom.current().nextInt(20) == 0 ? 20 : 1;
  }

  private static Load even(String name, Supplier<DoubleConsumer> services) {
    return new Load(name, services, () -> 1);
  }

  static Load waits(int millis) {
    return even("Waits " + millis + " ms", () -> length -> sleep(millis * length));
  }

  static Load connections(int count, int millis, int millisAfter) {
    String after = millisAfter == 0 ? "" : ", waits " + millisAfter + " ms";
    return even(
        "Holds 1 of " + count + " connections for " + millis + " ms" + after,
        () -> {
          Semaphore connections = new Semaphore(count, true);
          return length -> {
            connections.acquireUninterruptibly();
            sleep(millis * length);
            connections.release();
            sleep(millisAfter * length);
          };
        });
  }

  private static Load service(String name, int millis, IntToDoubleFunction slowdown) {
    return even(
        name,
        () -> {
          AtomicInteger calls = new AtomicInteger();
          return length -> {
            sleep(millis * length * slowdown.applyAsDouble(calls.incrementAndGet()));
            calls.decrementAndGet();
          };
        });
  }

  private static DoubleConsumer failingFast() {
    Semaphore room = new Semaphore(32);
    RuntimeException overloaded = new IllegalStateException("overloaded");
    return length -> {
      if (!room.tryAcquire()) {
        sleep(5);
        throw overloaded;
      }
      sleep(20 * length);
      room.release();
    };
  }

  /** Log-normal lengths: one task in a hundred takes ten times the median. */
  Load varied() {
    return with("varied", () -> Math.exp(ThreadLocalRandom.current().nextGaussian() - 0.5));
  }

  private Load with(String label, DoubleSupplier drawn) {
    return new Load(name + ", " + label, services, drawn);
  }

  /** Returns a task that calls a new service of this kind. */
  Runnable newTask() {
    DoubleConsumer service = services.get();
    return () -> service.accept(lengths.getAsDouble());
  }

  static void sleep(double millis) {
    long end = System.nanoTime() + (long) (millis * 1e6);
    for (long left = (long) (millis * 1e6);
        left > 0 && !Thread.currentThread().isInterrupted();
        left = end - System.nanoTime()) {
      LockSupport.parkNanos(left);
    }
  }

  /** A fixed amount of work, so that a thread without a processor makes no progress. */
  private static void compute(double millis) {
    Blackhole.consumeCPU((long) (millis * TOKENS_PER_MILLI));
  }

  private static double tokensPerMilli() {
    long tokens = 1_000_000;
    long quickest = Long.MAX_VALUE;
    for (int i = 0; i < 100; i++) {
      long start = System.nanoTime();
      Blackhole.consumeCPU(tokens);
      quickest = Math.min(quickest, System.nanoTime() - start);
    }
    return tokens * 1e6 / quickest;
  }
}
