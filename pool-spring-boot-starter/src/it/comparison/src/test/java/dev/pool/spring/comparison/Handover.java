package dev.pool.spring.comparison;

import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Each way to have a task run once on the executor "work" or the scheduler "ticks". */
enum Handover {
  EXECUTE,
  SUBMIT_RUNNABLE,
  SUBMIT_CALLABLE,
  SUBMIT_COMPLETABLE,
  SUPPLY_ASYNC,
  ASYNC_VOID,
  ASYNC_FUTURE,
  ASYNC_COMPLETABLE,
  SCHEDULE_AT_INSTANT,
  SCHEDULE_AFTER_DELAY;

  static Setup setup(Side side) {
    return side.with(Calls.class).scheduler("ticks", 1).executor("work", 1);
  }

  /** Returns what a task that is handed over in this way sees. */
  <T> CompletableFuture<T> observe(App app, Supplier<T> observation) {
    CompletableFuture<T> seen = new CompletableFuture<>();
    Runnable runnable = () -> seen.complete(observation.get());
    Callable<Boolean> callable = () -> seen.complete(observation.get());
    Supplier<Boolean> task = () -> seen.complete(observation.get());
    switch (this) {
      case EXECUTE -> app.executor("work").execute(runnable);
      case SUBMIT_RUNNABLE -> app.executor("work").submit(runnable);
      case SUBMIT_CALLABLE -> app.executor("work").submit(callable);
      case SUBMIT_COMPLETABLE -> app.executor("work").submitCompletable(callable);
      case SUPPLY_ASYNC -> CompletableFuture.supplyAsync(task, app.executor("work"));
      case ASYNC_VOID -> app.get(Calls.class).run(runnable);
      case ASYNC_FUTURE -> app.get(Calls.class).future(task);
      case ASYNC_COMPLETABLE -> app.get(Calls.class).completable(task);
      case SCHEDULE_AT_INSTANT -> app.scheduler("ticks").schedule(runnable, Instant.now());
      case SCHEDULE_AFTER_DELAY ->
          app.scheduledExecutor("ticks").schedule(callable, 1, TimeUnit.MILLISECONDS);
    }
    return seen;
  }
}
