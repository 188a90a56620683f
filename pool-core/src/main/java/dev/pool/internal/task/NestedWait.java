package dev.pool.internal.task;

import java.util.concurrent.CompletableFuture;

/** A task's wait for a future of its own pool, which the pool refuses if it could never end. */
public interface NestedWait extends AutoCloseable {
  /** Completes, with the cause, if the wait is refused. */
  CompletableFuture<String> refused();

  default boolean isRefused() {
    return refused().isDone();
  }

  IllegalStateException refusal();

  @Override
  void close();
}
