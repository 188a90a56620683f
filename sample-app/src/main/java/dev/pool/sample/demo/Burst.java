package dev.pool.sample.demo;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** Sends slow tasks one by one, slowly enough for the eye, and tells what became of each. */
final class Burst {
  private static final int TASKS = 16;
  private static final Duration GAP = Duration.ofMillis(150);
  private static final Duration WORK = Duration.ofSeconds(3);

  enum Fate {
    ACCEPTED,
    RAN_ON_CALLER,
    REFUSED,
    DROPPED
  }

  /** What became of one task, and how long {@code submit} held its caller. */
  record Outcome(Fate fate, long heldMillis) {}

  private Burst() {}

  static List<Outcome> send(ExecutorService pool) throws InterruptedException {
    List<Supplier<Outcome>> sent = new ArrayList<>();
    for (int i = 0; i < TASKS; i++) {
      sent.add(sendOne(pool));
      Thread.sleep(GAP.toMillis());
    }
    // Asked only now: under discard-oldest a later task decides the fate of an earlier one.
    return sent.stream().map(Supplier::get).toList();
  }

  private static Supplier<Outcome> sendOne(ExecutorService pool) {
    Thread caller = Thread.currentThread();
    AtomicBoolean ranOnCaller = new AtomicBoolean();
    long start = System.nanoTime();
    try {
      Future<?> future =
          pool.submit(
              () -> {
                ranOnCaller.set(Thread.currentThread().equals(caller));
                Thread.sleep(WORK.toMillis());
                return null;
              });
      long held = millisSince(start);
      Fate unlessDropped = ranOnCaller.get() ? Fate.RAN_ON_CALLER : Fate.ACCEPTED;
      return () -> new Outcome(future.isCancelled() ? Fate.DROPPED : unlessDropped, held);
    } catch (RejectedExecutionException full) {
      long held = millisSince(start);
      return () -> new Outcome(Fate.REFUSED, held);
    }
  }

  private static long millisSince(long start) {
    return Duration.ofNanos(System.nanoTime() - start).toMillis();
  }
}
