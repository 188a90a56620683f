package dev.pool;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;

/** A mix of features, for the promises that must hold whichever of them are on. */
enum Variant {
  PLAIN,
  KEYED,
  PRIORITY,
  DEADLINES,
  HOOKS,
  VIRTUAL,
  ALL_BUT_VIRTUAL;

  /** Switches the features on; skips the test if this Java lacks one. */
  PoolBuilder configure(PoolBuilder builder) {
    if (has(PRIORITY)) {
      builder.queueOrder(QueueOrder.PRIORITY);
    }
    if (has(DEADLINES)) {
      builder.queueTimeout(PoolFixture.LONG).runTimeout(PoolFixture.LONG);
    }
    if (has(HOOKS)) {
      builder
          .context(() -> () -> () -> {})
          .decorator(UnaryOperator.identity())
          .onWaitTime(nanos -> {})
          .onRunTime(nanos -> {})
          .listener(new PoolListener() {});
    }
    if (this == VIRTUAL) {
      assumeTrue(Runtime.version().feature() >= 21, "virtual threads need Java 21");
      builder.virtualThreads(true);
    }
    return builder;
  }

  boolean has(Variant feature) {
    return this == feature || this == ALL_BUT_VIRTUAL;
  }

  Executor executor(ThreadPool pool) {
    return usesView() ? view(pool) : pool;
  }

  <T> Future<T> submit(ThreadPool pool, Callable<T> task) {
    return usesView() ? view(pool).submit(task) : pool.submit(task);
  }

  <T> CompletableFuture<T> submitCompletable(ThreadPool pool, Callable<T> task) {
    return usesView() ? view(pool).submitCompletable(task) : pool.submitCompletable(task);
  }

  private boolean usesView() {
    return has(KEYED) || has(PRIORITY);
  }

  private PoolView view(ThreadPool pool) {
    return switch (this) {
      case KEYED -> pool.forKey("key");
      case PRIORITY -> pool.withPriority(3);
      default -> pool.forKey("key").withPriority(3);
    };
  }
}
