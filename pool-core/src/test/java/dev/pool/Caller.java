package dev.pool;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A call on a plain thread, for tests in which the caller blocks or races. */
final class Caller<T> {
  private final FutureTask<T> outcome;
  private final Thread thread;
  private volatile boolean endedInterrupted;

  Caller(Callable<T> call) {
    outcome =
        new FutureTask<>(
            () -> {
              try {
                return call.call();
              } finally {
                endedInterrupted = Thread.currentThread().isInterrupted();
              }
            });
    thread = new Thread(outcome, "caller");
    thread.setDaemon(true);
    thread.start();
  }

  void awaitBlocked() {
    PoolFixture.awaitParked(thread);
  }

  void interrupt() {
    thread.interrupt();
  }

  boolean hasReturned() {
    return outcome.isDone();
  }

  boolean endedInterrupted() {
    return endedInterrupted;
  }

  T result() throws Exception {
    return PoolFixture.resultOf(outcome);
  }

  Throwable failure() {
    return PoolFixture.failureOf(outcome);
  }
}
